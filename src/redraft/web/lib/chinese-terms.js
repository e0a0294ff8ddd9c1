/** @type {Record<string, string>} */ export const ERRORS = {};
/** @type {Record<string, string>} */ export const NOTICES = {};
/** @type {Record<string, string>} */ export const COUNTED = {};
/** @type {Record<string, string>} */ export const NOUNS = {};
/** @type {Record<string, string>} */ export const VERBS = {};
/** @type {Record<string, string>} */ export const CONFLICTS = {};
/** @type {Record<string, string>} */ export const RULES = {};
/** @type {Record<string, string>} */ export const PROPERTIES = {};
