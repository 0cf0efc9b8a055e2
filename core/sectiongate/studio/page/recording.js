// A model that lives in Dynamo or Revit is known to the studio only through a recording of it.

import { act, request, store } from "./store.js";
import { choice, field } from "./widgets.js";

let names = [];
let chosen = "";

export async function loadRecordings() {
  const files = store.state.terms.geometry.host && (await request("files"));
  names = files ? files.models.flatMap((model) => model.snapshot ?? []) : [];
  if (!names.includes(chosen)) chosen = "";
}

export const recording = () => chosen;

export const recordingField = () =>
  store.state.terms.geometry.host &&
  field(
    "Recording",
    choice([["", "None"], ...names], chosen, (name) => act(() => (chosen = name))),
    "This model runs inside its host. Check it from there, or choose a recording that was made there.",
  );
