"""All reading of Go. There are four ways, each for what the one before cannot do.

- **Masking** (`masking`) blanks comments and strings with one regular expression. It is the quickest, and it copes with
  any text and any syntax. It tells where a fragment starts (`opening`), how a whole file divides into declarations
  (`wholefile`), which declaration or test holds a line (`holders`), and which names are not local (`scope`).
- **Tokens** (`lexer`, on Pygments) are for colours.
- **Outlines** (`outline`, on `blocks`) tell from a fragment's tokens what it declares and where it is cut off.
- **Types** (`names`) need Go and a checkout. `go/types` then says what each name is.

The first three all parse a declaration's first line with `declarations`.
"""
