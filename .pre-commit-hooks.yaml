- id: chesskit-validate
  name: chesskit validate
  description: Report what is wrong with PGN, FEN and EPD files
  entry: chesskit validate
  language: rust
  files: (?i)\.(pgn|fen|epd)$
  # chesskit uses all cores itself. A long list of files may still be split over several runs.
  require_serial: true

- id: chesskit-fmt
  name: chesskit fmt
  description: Rewrite PGN, FEN and EPD files in canonical form
  entry: chesskit fmt --write
  language: rust
  files: (?i)\.(pgn|fen|epd)$
  require_serial: true
