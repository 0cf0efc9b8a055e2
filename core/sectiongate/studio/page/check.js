// Step 5: running the check, reading its report, and approving it.

import { h } from "./dom.js";
import { loadRecordings, recording, recordingField } from "./recording.js";
import { save } from "./saving.js";
import { act, request, store, told, update, watchJob } from "./store.js";
import { ask, button, field, form, hint, problem, required, submit } from "./widgets.js";

export const title = "Check";

const HOSTS = { dynamo: "Dynamo", revit: "Revit" };

let result = { state: "none" };

export async function load() {
  await loadRecordings();
  result = await request("result").catch((error) => ({ state: "stale", reasons: [told(error)] }));
}

// A check from here would have no geometry, and would set the host's own result aside.
const onlyInHost = () => Boolean(store.state.terms.geometry.host) && !recording();

async function acceptChanges() {
  const changes = await request("unaccepted");
  if (!changes.length) return true;
  const body = [
    h("p", null, "The terms were locked at the first check, so that nobody bends them to fit a result."),
    h("ul.changes", null, changes.map((line) => h("li", null, line))),
    field("Why did they change?", required("reason", { autofocus: true }), "This goes on record, and earlier approvals lapse."),
  ];
  store.draw();
  const answer = await ask("Locked terms have changed", body, onlyInHost() ? "Accept" : "Accept and check");
  if (answer) await request("lock", { ...answer, changes });
  return Boolean(answer);
}

const run = () =>
  act(async () => {
    if (!(await save()) || !(await acceptChanges())) return null;
    if (onlyInHost()) return update("state");
    await request("check", { recording: recording() });
    return watchJob().finally(() => update("state"));
  });

function decide(name, given) {
  store.notice = null;
  return request(name, given).finally(() => update("state"));
}

function approval() {
  const { differences, evidenceHash, caveat } = result;
  const names = Object.keys(differences);
  const approve = ({ by, note, ...decided }) => {
    const decisions = Object.fromEntries(names.map((name, index) => [name, decided[index]]));
    act(() => decide("approve", { by, note, decisions, evidence_hash: evidenceHash }));
  };
  return form(
    approve,
    { key: evidenceHash, class: "card" },
    h("h2", null, "Approve this result"),
    names.map((name, index) => field(`Your decision on ${name}`, required(String(index)), `The drawing and the stated figure differ: ${differences[name]}`)),
    field("Your name", required("by")),
    field("Note (optional)", h("input", { name: "note" })),
    h("p.actions", null, submit("Approve")),
    h("small", null, caveat),
  );
}

const revoke = () =>
  act(async () => {
    const body = [h("p", null, "Every approval of this gate is withdrawn."), field("Your name", required("by")), field("Reason", required("reason"))];
    const answer = await ask("Revoke the approval", body, "Revoke");
    if (answer) await decide("revoke", answer);
  });

const place = () => (onlyInHost() ? ` in ${HOSTS[store.state.terms.geometry.host]}` : "");

function runner(settled) {
  const { scope, geometry } = store.state.terms;
  const runsCode = geometry.python || geometry.command;
  const [label, note] = onlyInHost()
    ? ["Save for checking", `Then run the check${place()}, and come back to read and approve it.`]
    : ["Run the check", `This saves the contract${runsCode ? " and runs the model's code" : ""}. The first check locks the terms.`];
  const disabled = !scope || !Object.keys(geometry).length;
  return [h("p.actions", { key: "run" }, button(label, run, { class: !settled && "primary", disabled })), h("small", null, note)];
}

function report() {
  // The seal is in the address only so that a new result is fetched.
  if (result.seal) return h("iframe", { key: result.seal, class: store.state.unsaved && "outdated", title: "Report", src: `report?seal=${result.seal}` });
  if (result.state === "none") return h("div.page", null, h("h2", null, "There is no result yet"), hint(`Run the check${place()}, and its report appears here.`));
  return h(
    "div.page",
    null,
    h("h2", null, "The last result no longer holds"),
    h("ul", null, result.reasons.map((reason) => h("li", null, reason))),
    hint(`Run the check again${place()}.`),
  );
}

export function view() {
  const { needs, unsaved } = store.state;
  const settled = !unsaved && ["awaiting approval", "approved"].includes(result.state);
  return [
    h("section.work", null, report()),
    h(
      "aside",
      null,
      recordingField(),
      runner(settled),
      needs.length > 0 && !settled && h("div.card", null, h("h3", null, "Still to do"), h("ul", null, needs.map(({ step, text }) => h("li", null, h("a", { href: `#${step}` }, text))))),
      result.seal && unsaved && problem("The contract has changed since this result. Run the check again."),
      result.seal && !unsaved && h("h2.verdict", { role: "status", class: result.state.split(" ")[0] }, result.headline),
      result.state === "failed" && hint("Mend what the punch list names, then run the check again."),
      settled && result.state !== "approved" && approval(),
      result.seal && h("small", { key: "file" }, `To mail or print it, open ${result.file} in the project's folder.`),
      result.revocable && h("p.actions", { key: "revoke" }, button("Revoke approval…", revoke)),
    ),
  ];
}
