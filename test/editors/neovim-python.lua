-- Run by neovim.test.ts in a project, with the set-up from docs/editors.md as its argument.
dofile(arg[1])
vim.cmd("filetype on")

local function await(what, holds)
  assert(vim.wait(90000, holds, 20), "it never happened that " .. what)
end

local function ask(method)
  local params = vim.lsp.util.make_position_params(0, "utf-16")
  params.context = { includeDeclaration = true }
  return vim.lsp.buf_request_sync(0, "textDocument/" .. method, params, 90000)[1].result
end

vim.cmd.edit("shop/worker.py")
await("there is a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
vim.fn.search("SHOP_QUEUE_NAME")
local seen = { hover = ask("hover").contents.value, references = #ask("references") }

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await("the fix cures the finding", function() return #vim.diagnostic.get(0) == 0 end)

vim.cmd("wall | edit shop/keys.py")
await("the server has the file", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
vim.fn.search("SHOP_QUEUE_NAME")
vim.lsp.buf.rename("SHOP_TOPIC_NAME")
await("the key is renamed", function() return vim.fn.search("SHOP_TOPIC_NAME", "nc") > 0 end)
vim.cmd.wall()

io.stdout:write(vim.json.encode(seen))
