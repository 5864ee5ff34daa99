import type { Client } from "./client.js";
import type { FileView } from "./file-view.js";
import type { View } from "./view.js";

/** What a request about one document is answered from. */
export interface Request {
  client: Client;
  view: View;
  document: FileView;
}
