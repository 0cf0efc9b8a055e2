// What the server last said, and the one queue through which the page changes it.

export const store = { state: null, notice: null, job: null, draw() {} };

let queue = Promise.resolve();
let waiting = 0;

export async function request(name, given = {}) {
  const response = await fetch(name, { method: "POST", body: JSON.stringify(given) }).catch(() => {
    throw new Error("The studio has stopped. Start it again: your changes will be there, saved or not.");
  });
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(answer.message), answer, { conflict: response.status === 409 });
  return answer;
}

export const told = (error) => (error.where ? `${error.where}: ${error.message}` : error.message);

/** Runs tasks in the order of the user's actions, and draws once all have ended. Gives whether it worked. */
export function act(task) {
  waiting++;
  document.body.ariaBusy = "true";
  queue = queue.then(async () => {
    try {
      await task();
      return true;
    } catch (error) {
      store.notice = told(error);
      return false;
    } finally {
      if (--waiting === 0) {
        document.body.ariaBusy = "false";
        store.draw();
      }
    }
  });
  return queue;
}

/** For use inside `act`: a request that answers with the new state. */
export async function update(name, given) {
  store.state = await request(name, { revision: store.state?.revision, ...given }).catch(async (error) => {
    store.state = await request("state");
    throw error;
  });
  await store.refreshStep();
}

/** For use inside `act`. Each change is a key and its new value, or null to remove it. */
export async function change(...changes) {
  store.notice = null;
  await update("edit", { changes });
}

export const edit = (key, value) => act(() => change([key, value]));

/** Adds a name to a list in the contract, or takes it out. */
export const setMember = (key, name, isMember) =>
  act(() => {
    const others = listAt(key).filter((other) => other !== name);
    const names = isMember ? [...others, name] : others;
    return change([key, names.length ? names : null]);
  });

export const listAt = (key) => [key.reduce((table, name) => table?.[name], store.state.terms) ?? []].flat();

/** For use inside `act`: waits for the server's long task, and shows its progress. */
export async function watchJob() {
  try {
    while ((store.job = await request("job"))) store.draw();
  } finally {
    store.job = null;
  }
}

/** The parts that the model makes, then any more that the contract names. */
export function partNames() {
  const { modelParts, terms } = store.state;
  return [...new Set([...(modelParts ?? []), ...Object.keys(terms.parts), ...Object.keys(terms.unchecked)])];
}
