// Hooks that know nothing of Redraft's screens.

import { call, isOutage, pause } from "./api.js";
import { useEffect, useLayoutEffect, useRef, useState } from "./preact.js";

const RETRY_MILLISECONDS = 1500;

export function useRerender() {
  const [, setCount] = useState(0);
  return () => setCount((count) => count + 1);
}

/** A count to put in a key, and what raises it. @returns {[number, () => void]} */
export function useVersion() {
  const [count, setCount] = useState(0);
  return [count, () => setCount((earlier) => earlier + 1)];
}

/** For callbacks that outlive a render. @template T @param {T} value */
export function useLatest(value) {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

/**
 * Loads again whenever `key` changes, and keeps the last value meanwhile. One load runs at a time, so a burst of
 * changes costs two loads, and none is ever abandoned on the server. A null key loads nothing.
 * @template T @param {string | null} key @param {() => Promise<T>} load
 * @returns {{value?: T, error?: unknown, isFresh: boolean}}
 */
export function useLoad(key, load, delay = 0) {
  const [loaded, setLoaded] = useState(/** @type {{key?: string, value?: T, error?: unknown}} */ ({}));
  const wanted = useLatest({ key, load, delay });
  const status = useRef({ isRunning: false, isMounted: true }).current;

  async function run() {
    status.isRunning = true;
    for (let done = null; status.isMounted && wanted.current.key !== null && wanted.current.key !== done;) {
      if (wanted.current.delay) await pause(wanted.current.delay);
      const { key, load } = wanted.current;
      if (key === null) break;
      try {
        setLoaded({ key, value: await load() });
        done = key;
      } catch (error) {
        setLoaded((earlier) => ({ value: earlier.value, error }));
        if (isOutage(error)) await pause(RETRY_MILLISECONDS);
        else done = key;
      }
    }
    status.isRunning = false;
  }

  useLayoutEffect(() => void (status.isRunning || run()), [key]);
  useLayoutEffect(
    () => () => {
      status.isMounted = false;
    },
    [],
  );
  return key === null ? { isFresh: false } : { value: loaded.value, error: loaded.error, isFresh: loaded.key === key };
}

/**
 * An operation's reply. Change `version` to ask again.
 * @param {string | null} path @param {Fields} fields @param {unknown} [version]
 * @returns {{value?: any, error?: unknown, isFresh: boolean}}
 */
export const useCall = (path, fields, version, delay = 0) =>
  useLoad(path && JSON.stringify([path, fields, version]), () => call(path ?? "", fields), delay);

/** @template {keyof WindowEventMap} K @param {K} type @param {(event: WindowEventMap[K]) => void} listener */
export function useWindowEvent(type, listener) {
  const latest = useLatest(listener);
  useLayoutEffect(() => {
    const listen = (/** @type {WindowEventMap[K]} */ event) => latest.current(event);
    addEventListener(type, listen);
    return () => removeEventListener(type, listen);
  }, [type]);
}

/** A ref for an element that is there once the component has rendered. @template [T=HTMLElement] */
export const useElement = () => /** @type {{current: T}} */ (useRef(null));

/** @param {{current: HTMLElement}} element */
export function useSize(element) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observed = element.current;
    const measure = () => setSize({ width: observed.clientWidth, height: observed.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(observed);
    measure();
    return () => observer.disconnect();
  }, []);
  return size;
}

/** @param {string | undefined} title */
export function useTitle(title) {
  useEffect(() => {
    document.title = title ? `${title} · Redraft` : "Redraft";
  }, [title]);
}

/** Asks before the tab closes on work that the server does not have. @param {boolean} isUnsaved */
export function useLeaveGuard(isUnsaved) {
  useWindowEvent("beforeunload", (event) => isUnsaved && event.preventDefault());
}
