// What the service sends, as state.go defines it. Lengths are millimetres, and times are the gantry's seconds.

/** @typedef {[number, number]} Point */

/**
 * @typedef {object} Motion
 * @property {Point[]} path
 * @property {number | null} piece The one being dragged, with the magnet on.
 * @property {number} elapsed
 * @property {number} seconds
 * @property {number} grab
 * @property {number} release
 * @property {number} acceleration
 * @property {number} lag
 */

/**
 * @typedef {object} Game
 * @property {[string, string][]} moves
 * @property {string} last
 * @property {string[]} legal
 * @property {string} caption
 * @property {boolean} playable
 * @property {boolean} watching
 */

/**
 * @typedef {object} State
 * @property {string} edition
 * @property {Point[]} pieces
 * @property {Point} head
 * @property {number[]} aside
 * @property {Point[][]} drags
 * @property {Motion | null} motion
 * @property {number} speed
 * @property {string} activity
 * @property {number} dragsDone
 * @property {number} seconds
 * @property {number} secondsLeft
 * @property {string} fault
 * @property {number | null} doubt
 * @property {Point} askedAt
 * @property {string[]} notes
 * @property {Game} game
 */

export {};
