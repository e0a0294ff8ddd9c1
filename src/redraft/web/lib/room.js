// WebSocket rooms. They only say that something happened; content and edits go by HTTP.

import { backoff, call, isOutage } from "./api.js";
import { useLatest } from "./hooks.js";
import { useLayoutEffect, useRef, useState } from "./preact.js";

/**
 * Stays in a room, with a new ticket for each connection. Each begins with a `welcome`, after which the
 * listener must catch up on whatever it missed, and ends with `lost`. After `shut-out` there is nothing more.
 * @param {string} ticketPath @param {(event: RoomEvent) => void} listener
 */
export function useRoom(ticketPath, listener) {
  const latest = useLatest(listener);
  const socket = useRef(/** @type {WebSocket | null} */ (null));
  const [isOffline, setOffline] = useState(false);

  useLayoutEffect(() => {
    let hasLeft = false;
    let failures = 0;

    /** @param {string} url */
    const visit = (url) =>
      new Promise((resolve) => {
        // Behind a proxy that ends TLS, the server cannot tell which scheme the browser used.
        socket.current = new WebSocket(url.replace(/^wss?/, location.protocol === "https:" ? "wss" : "ws"));
        socket.current.onclose = resolve;
        socket.current.onmessage = ({ data }) => {
          failures = 0;
          setOffline(false);
          latest.current(JSON.parse(data));
        };
      });

    async function stay() {
      while (!hasLeft) {
        try {
          const { url } = await call(ticketPath);
          if (!hasLeft) await visit(url);
        } catch (error) {
          if (!isOutage(error)) return latest.current(/** @type {RoomEvent} */ ({ type: "shut-out" }));
        }
        if (hasLeft) return;
        setOffline(true);
        latest.current(/** @type {RoomEvent} */ ({ type: "lost" }));
        await backoff(failures++);
      }
    }

    stay();
    return () => {
      hasLeft = true;
      socket.current?.close();
    };
  }, [ticketPath]);

  /** @param {Fields} message */
  function send(message) {
    if (socket.current?.readyState === WebSocket.OPEN) socket.current.send(JSON.stringify(message));
  }

  return { isOffline, send };
}

/** Calls `refresh` when something that `matters` happens anywhere in the workspace, or may have been missed.
 * @param {() => void} refresh @param {(event: RoomEvent) => boolean} matters */
export function useLobby(refresh, matters = () => true) {
  useRoom("lobby-ticket", (event) => {
    // Refreshing on `lost` keeps the page going, slowly, where WebSockets are blocked.
    if (["welcome", "lost", "shut-out"].includes(event.type) || matters(event)) refresh();
  });
}
