- name: Trimming
  pattern: '\.Trim\('
  text: Takes the *soot* off a wick.
