// One Unit on one target, live: its newest revision, who else is there, and its comments.

import { useCall, useLatest, useVersion } from "../lib/hooks.js";
import { useEffect, useState } from "../lib/preact.js";
import { useRoom } from "../lib/room.js";
import { useOutbox } from "./edits.js";

const SCRIPT_PRESENCE_MILLISECONDS = 60_000;
/** What can wait gives way to drawing the new revision. */
export const AFTER_DRAWING_MILLISECONDS = 250;

/** @param {string} path @param {Unit} unit @param {Caller} caller */
export function useLive(path, unit, caller) {
  const outbox = useOutbox(path);
  const [heard, setHeard] = useState(0);
  const [guests, setGuests] = useState(/** @type {Record<string, Peer>} */ ({}));
  const [lastCommit, setLastCommit] = useState(/** @type {{name: string, revision: number} | null} */ (null));
  const [picked, setPicked] = useState(/** @type {Picked | null} */ (null));
  const [commentsVersion, refreshComments] = useVersion();
  const revision = Math.max(unit.revision, heard, outbox.revision);
  const selection = useLatest(picked?.place ?? null);

  const room = useRoom(`${path}/room-ticket`, ({ type, actor, detail, revision: head = 0 }) => {
    if (type === "welcome") {
      setHeard(head);
      setGuests({});
      refreshComments();
      if (selection.current) room.send({ selection: selection.current });
    } else if (type === "revision") {
      setHeard((earlier) => Math.max(earlier, detail.revision));
      const isHere = actor === caller.name || Object.values(guests).some((guest) => guest.name === actor);
      if (!isHere) setLastCommit({ name: actor, revision: detail.revision });
    } else if (type === "presence") {
      const peer = {
        id: detail.guest,
        name: actor,
        isAgent: detail.role === "agent",
        place: asPlace(detail.selection),
      };
      setGuests((earlier) => ({ ...earlier, [peer.id]: peer }));
    } else if (type === "left") {
      setGuests(({ [detail.guest]: _gone, ...others }) => others);
    } else if (type === "comment") {
      refreshComments();
    }
  });

  useEffect(() => {
    const timer = setTimeout(() => room.send({ selection: selection.current }), 40);
    return () => clearTimeout(timer);
  }, [JSON.stringify(selection.current)]);

  const peers = [...Object.values(guests), ...useScriptPresence(path, lastCommit, () => setLastCommit(null))];
  const listing = `${path.split("/units/")[0]}/list-comments`;
  const delay = revision > unit.revision ? AFTER_DRAWING_MILLISECONDS : 0;
  /** @type {Thread[]} */
  const threads =
    useCall(listing, { unit: unit.id, resolved: true }, [commentsVersion, revision], delay).value?.threads ?? [];
  return { path, revision, outbox, peers, threads, picked, setPicked, isOffline: room.isOffline };
}

/** @typedef {ReturnType<typeof useLive>} Live */

/**
 * An agent that commits from a script holds no connection. It shows for a while, at the place that it last changed.
 * @param {string} path @param {{name: string, revision: number} | null} commit @param {() => void} forget
 * @returns {Peer[]}
 */
function useScriptPresence(path, commit, forget) {
  const fields = commit ? { revision: commit.revision, since: commit.revision - 1, limit: 1 } : {};
  const { value } = useCall(commit && `${path}/diff`, fields, 0, AFTER_DRAWING_MILLISECONDS);
  useEffect(() => {
    const timer = setTimeout(forget, SCRIPT_PRESENCE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [commit]);
  return commit ? [{ id: "script", name: commit.name, isAgent: true, place: value?.changes[0]?.place ?? null }] : [];
}

/** A selection is whatever another client sent. @param {Place | null} sent @returns {Place | null} */
function asPlace(sent) {
  if (typeof sent?.sheet === "string" && typeof sent.range === "string")
    return { sheet: sent.sheet, range: sent.range };
  return typeof sent?.id === "number" ? { id: sent.id } : null;
}
