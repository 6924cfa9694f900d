/** The most bytes that a text may have, once it is unpacked. */
export const MAX_BYTES = 200e6;

/** A text field is slow with more bytes than this, so a longer text is edited a part at a time. */
export const WHOLE_BYTES = 60e3;
export const PART_BYTES = 20e3;

export const MAX_COPIED_BYTES = 20e6;
export const MAX_SHOWN_GAME_BYTES = 500e3;
export const MAX_LISTED_RECORDS = 2e6;

/** How many errors are listed, and how many warnings. */
export const MAX_FINDINGS = 1000;

export const TOO_LARGE = `This page takes up to ${MAX_BYTES / 1e6} MB of text, and this is more. The command \`chesskit validate FILE\` checks files of any size.`;
