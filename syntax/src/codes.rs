//! The mistakes that the lexer and the parser report.

crate::codes! {
    UNEXPECTED "E0101" "something is missing or out of place"
    STRAY_CHARACTER "E0102" "stray character"
    UNCLOSED_TEXT "E0103" "text is never closed"
    WRONG_QUOTES "E0104" "wrong quotation marks"
    UNCLOSED_BRACKET "E0105" "bracket is never closed"
    UNOPENED_BRACKET "E0106" "bracket was never opened"
    FOREIGN_SPELLING "E0107" "written as in another language"
    BAD_NUMBER "E0108" "bad number"
    UNKNOWN_ESCAPE "E0109" "unknown escape"
    CONTROL_CHARACTER "E0110" "control character in text"
    RESERVED_WORD "E0111" "reserved word"
    MISUSED_EQUALS "E0112" "`=` does not belong here"
    MISPLACED "E0113" "in the wrong place"
    UNENDED_SECTION "E0114" "missing `{end}`"
    STRAY_MARKER "E0115" "marker belongs to nothing"
    BAD_PATTERN "E0116" "bad pattern"
    REPEATED "E0117" "written twice"
    FILE_TOO_LARGE "E0118" "file is too large"
    TOO_DEEP "E0119" "nested too deeply"
    CHAIN_TOO_LONG "E0120" "expression is too long"
}
