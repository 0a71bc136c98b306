// Which event, tab and round the organiser is looking at. A reload keeps them.

import { lookAt } from "./link.js";
import { draftOf, keepDraft } from "./storage.js";

export function look(wanted = {}) {
  keepDraft("look", { ...draftOf("look"), ...wanted });
  lookAt(draftOf("look"));
}
