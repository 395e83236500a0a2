package org.apache.flink.connector.clickhouse.core.record.text;

import org.apache.flink.connector.clickhouse.core.codec.bytes.ByteBuf;
import org.apache.flink.connector.clickhouse.core.record.RecordException;

/**
 * Reads JSON, and ClickHouse's own literals such as {@code [(1,'a')]}, which no JSON library does. Its methods throw a
 * {@link RecordException} for bad syntax.
 */
public final class Tokens {
    /** The server's own limit for JSON. */
    private static final int MAX_DEPTH = 1000;

    private static final boolean[] ENDS_WORD = new boolean[256];

    static {
        ",:]})[{(\"' \t\r\n".chars().forEach(c -> ENDS_WORD[c] = true);
    }

    byte[] text = new byte[0];
    int at;
    private int end;
    private int depth;

    // The content of the last string, without its quotes and escapes.
    byte[] content = text;
    int contentFrom;
    int contentTo;
    private final ByteBuf unescaped = new ByteBuf();

    public Tokens over(byte[] bytes, int from, int to) {
        // Mostly the same array, and a store would cost a write barrier.
        if (text != bytes) {
            text = bytes;
        }
        at = from;
        end = to;
        depth = 0;
        return this;
    }

    public int position() {
        return at;
    }

    /** The next character that is no space, or -1. */
    public int peek() {
        return at < end && text[at] > ' ' ? text[at] : skipSpaces();
    }

    private int skipSpaces() {
        for (; at < end; at++) {
            int c = text[at] & 0xFF;
            if (c > ' ' || (c != ' ' && c != '\n' && c != '\r' && c != '\t')) {
                return c;
            }
        }
        return -1;
    }

    /** Moves to the next row, past byte-order marks and the commas and square brackets of a file that is one array. */
    public boolean hasRow() {
        while (true) {
            int c = peek();
            int next = c == ',' || c == '[' || c == ']' || c == ';' ? at + 1 : ByteSearch.skipMarks(text, at, end);
            if (next == at) {
                return c >= 0;
            }
            at = next;
        }
    }

    boolean take(int c) {
        boolean found = peek() == c;
        at += found ? 1 : 0;
        return found;
    }

    /** Takes exactly these bytes, if they come next. */
    boolean take(byte[] bytes) {
        boolean found = end - at >= bytes.length && ByteSearch.is(text, at, at + bytes.length, bytes);
        at += found ? bytes.length : 0;
        return found;
    }

    void expect(char c) {
        if (!take(c)) {
            throw unexpected(String.valueOf(c));
        }
    }

    public RecordException unexpected(String expected) {
        return new RecordException(
                peek() < 0
                        ? "it ends where " + expected + " should follow. A record must hold whole rows"
                        : expected + " should stand before "
                                + ByteSearch.excerpt(text, at, end).strip());
    }

    static boolean opens(int c) {
        return c == '[' || c == '{' || c == '(';
    }

    static boolean isQuote(int c) {
        return c == '"' || c == '\'';
    }

    /** Takes the bracket that {@link #peek} has shown, and returns the one that will close it. */
    char open() {
        if (++depth > MAX_DEPTH) {
            throw new RecordException("it nests more than " + MAX_DEPTH + " levels deep");
        }
        int opener = text[at++];
        return opener == '[' ? ']' : opener == '{' ? '}' : ')';
    }

    /** Takes the closing bracket, or else the comma before any element but the first. Tells whether an element follows. */
    boolean hasElement(char closer, boolean isFirst) {
        if (take(closer)) {
            depth--;
            return false;
        } else if (!isFirst && !take(',')) {
            throw unexpected("a comma or " + closer);
        }
        return true;
    }

    /** Takes a string, whose {@link #content} is good until the next. In double quotes it has the escapes of JSON. */
    void string() {
        int quote = peek();
        if (!isQuote(quote)) {
            throw unexpected("a string in quotes");
        }
        int from = at + 1;
        int stop = ByteSearch.find(text, from, end, quote, '\\');
        if (stop < end && closes(stop, quote)) {
            if (content != text) {
                content = text;
            }
            contentFrom = from;
            contentTo = stop;
            at = stop + 1;
        } else {
            unescape(from, quote);
        }
    }

    private boolean closes(int position, int quote) {
        return text[position] == quote && (quote == '"' || position + 1 == end || text[position + 1] != quote);
    }

    private void unescape(int from, int quote) {
        unescaped.setSize(0);
        at = from;
        while (true) {
            int stop = ByteSearch.find(text, at, end, quote, '\\');
            if (stop >= end || (stop + 1 == end && text[stop] != quote)) {
                throw new RecordException("a quote is not closed. A record must hold whole rows");
            }
            unescaped.put(text, at, stop - at);
            if (closes(stop, quote)) {
                at = stop + 1;
                break;
            } else if (text[stop] == quote) {
                unescaped.putByte(quote);
                at = stop + 2;
            } else {
                at = quote == '"'
                        ? Escapes.takeJson(text, stop, end, unescaped)
                        : Escapes.takeClickHouse(text, stop, end, unescaped);
            }
        }
        content = unescaped.array();
        contentFrom = 0;
        contentTo = unescaped.size();
    }

    /** Takes a key and its colon. */
    String key() {
        string();
        expect(':');
        return ByteSearch.string(content, contentFrom, contentTo);
    }

    /** Takes a value without quotes or brackets, and returns where it starts. */
    int word() {
        int from = at;
        int to = from;
        while (to < end && !ENDS_WORD[text[to] & 0xFF]) {
            to++;
        }
        if (to == from) {
            throw unexpected("a value");
        }
        at = to;
        return from;
    }

    /** Takes any value, and returns where it starts. Between brackets it looks only at strings and further brackets. */
    public int skipValue() {
        int c = peek();
        int from = at;
        if (isQuote(c)) {
            string();
        } else if (opens(c)) {
            char closer = open();
            for (c = peek(); c != closer; c = peek()) {
                if (c < 0 || c == ']' || c == '}' || c == ')') {
                    throw unexpected(String.valueOf(closer));
                }
                if (isQuote(c) || opens(c)) {
                    skipValue();
                } else {
                    at++;
                }
            }
            hasElement(closer, false);
        } else {
            word();
        }
        return from;
    }
}
