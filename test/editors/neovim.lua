-- Run by neovim.test.ts in a project, with the set-up from docs/editors.md as its argument.
dofile(arg[1])
vim.cmd("filetype on")

local function rules(buffer)
  return vim.tbl_map(function(diagnostic) return diagnostic.code end, vim.diagnostic.get(buffer))
end

local function await(what, holds)
  assert(vim.wait(90000, holds, 20), "it never happened that " .. what)
end

local function open(file)
  vim.cmd.edit(file)
  local buffer = vim.api.nvim_get_current_buf()
  await(file .. " has a diagnostic", function()
    return #vim.lsp.get_clients({ bufnr = buffer }) > 0 and #rules(buffer) > 0
  end)
  return buffer
end

local worker = open("src/worker.ts")
local seen = { worker = rules(worker) }
vim.fn.search("SHOP_QUEUE_NAME")
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await("the fix cures the finding", function() return #rules(worker) == 0 end)
vim.cmd.write()

local compose = open("compose.yaml")
seen.compose = vim.list.unique(rules(compose))
vim.cmd.edit("src/keys.ts")
vim.cmd("%substitute/LIMIT/LIMT/")
await("an unsaved edit reaches another buffer", function() return #rules(compose) == 0 end)

io.stdout:write(vim.json.encode(seen))
