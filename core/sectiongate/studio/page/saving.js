// Saving, and what is offered when the file has been changed elsewhere.

import { h } from "./dom.js";
import { store, update } from "./store.js";
import { ask } from "./widgets.js";

/** For use inside `act`. Gives whether the contract is now saved. */
export async function save() {
  store.notice = null;
  try {
    await update("save");
  } catch (error) {
    if (!error.conflict) throw error;
    const body = [
      h("p", null, "Nothing has been overwritten, and your changes are still here."),
      h("p", null, "They can be added to the file as it is now. Where both changed the same term, the file's version stands and yours is kept in a copy."),
    ];
    if (!(await ask(`${error.where} was changed elsewhere`, body, "Combine and save"))) return false;
    await update("combine");
    store.notice = store.state.note;
  }
  return !store.notice;
}
