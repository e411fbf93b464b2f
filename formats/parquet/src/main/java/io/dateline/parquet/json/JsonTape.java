package io.dateline.parquet.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.dateline.api.event.Rejected;
import io.dateline.api.format.UnwritableException;
import java.util.Arrays;

/**
 * One JSON object as numbered tokens, in the order of its text. The object is token 0. The first
 * child of a container follows it, and a key is followed by its value. For one thread.
 */
public final class JsonTape {
  public static final int MAX_TOKENS = 1_000_000;
  public static final int MAX_DEPTH = 200;

  private static final JsonKind[] KINDS = JsonKind.values();
  private static final int KIND_MASK = 7;
  private static final int ESCAPED = 8;
  private static final int HUGE_TOKENS = 64 << 10;

  private final int maxTokens;
  private byte[] bytes = {};
  private int origin;
  private int limit;
  private int count;
  private byte[] tags = new byte[256];
  private int[] starts = new int[256];
  private int[] ends = new int[256];
  private int[] nexts = new int[256];

  public JsonTape() {
    this(MAX_TOKENS);
  }

  public JsonTape(int maxTokens) {
    this.maxTokens = maxTokens;
  }

  public void parse(byte[] text) throws UnwritableException {
    parse(text, 0, text.length);
  }

  /** The text must stay unchanged while the tokens are in use. */
  public void parse(byte[] text, int from, int to) throws UnwritableException {
    begin(text, from, to);
    boolean hasMark =
        byteAt(from) == (byte) 0xEF
            && byteAt(from + 1) == (byte) 0xBB
            && byteAt(from + 2) == (byte) 0xBF;
    int start = spaces(hasMark ? from + 3 : from);
    if (byteAt(start) != '{') {
      throw malformed(
          "The body is not a JSON object. For lines that are not JSON, give event_time a regex or a preset.");
    }
    if (spaces(value(start, 0)) != to) {
      throw malformed("The body goes on after its JSON object.");
    }
  }

  /** Takes the one value that starts here as token 0, and returns where it ends. */
  public int parseValue(byte[] text, int from, int to) throws UnwritableException {
    begin(text, from, to);
    return value(from, 0);
  }

  public byte[] bytes() {
    return bytes;
  }

  public JsonKind kind(int token) {
    return KINDS[tags[token] & KIND_MASK];
  }

  /** Of a string, this is after its quote. */
  public int start(int token) {
    return starts[token];
  }

  public int end(int token) {
    return ends[token];
  }

  /** The token after this one and all that it holds. */
  public int next(int token) {
    return nexts[token];
  }

  /** Whether a string's bytes differ from its value. */
  public boolean hasEscapes(int token) {
    return (tags[token] & ESCAPED) != 0;
  }

  /** The value of a string, or the text of another scalar. */
  public String text(int token) {
    String raw = new String(bytes, starts[token], ends[token] - starts[token], UTF_8);
    return hasEscapes(token) ? JsonStrings.unescape(raw) : raw;
  }

  /** Whether it is, or holds, anything but nulls and empty containers. */
  public boolean hasScalar(int token) {
    return switch (kind(token)) {
      case NULL -> false;
      case ARRAY, OBJECT -> {
        int keys = kind(token) == JsonKind.OBJECT ? 1 : 0;
        for (int child = token + 1; child < nexts[token]; child = nexts[child + keys]) {
          if (hasScalar(child + keys)) {
            yield true;
          }
        }
        yield false;
      }
      default -> true;
    };
  }

  /** Whether its arrays have grown far past what a usual event needs. */
  public boolean isHuge() {
    return tags.length > HUGE_TOKENS;
  }

  private void begin(byte[] text, int from, int to) {
    bytes = text;
    origin = from;
    limit = to;
    count = 0;
  }

  /** This and the methods below take where something starts, and return where it ends. */
  private int value(int start, int depth) throws UnwritableException {
    return switch (byteAt(start)) {
      case '"' -> string(start);
      case '{' -> container(start, JsonKind.OBJECT, '}', depth);
      case '[' -> container(start, JsonKind.ARRAY, ']', depth);
      case 'n' -> word(start, "null", JsonKind.NULL);
      case 't' -> word(start, "true", JsonKind.BOOLEAN);
      case 'f' -> word(start, "false", JsonKind.BOOLEAN);
      default -> number(start);
    };
  }

  private int container(int start, JsonKind kind, char close, int depth)
      throws UnwritableException {
    if (depth == MAX_DEPTH) {
      throw tooLarge("is nested more than " + MAX_DEPTH + " levels deep");
    }
    int token = add(kind, start, start);
    int at = spaces(start + 1);
    while (count > token + 1 || byteAt(at) != close) {
      if (kind == JsonKind.OBJECT) {
        at = spaces(seek(string(seek(at, '"')), ':') + 1);
      }
      at = byteAt(at) == '"' ? string(at) : value(at, depth + 1);
      if (byteAt(at) != ',') {
        at = spaces(at);
        if (byteAt(at) != ',') {
          break;
        }
      }
      at = kind == JsonKind.OBJECT ? at + 1 : spaces(at + 1);
    }
    expect(at, close);
    ends[token] = at + 1;
    nexts[token] = count;
    return at + 1;
  }

  private int string(int start) throws UnwritableException {
    int at = start + 1;
    while (at + Long.BYTES <= limit) {
      int plain = Words.plainBytes(Words.at(bytes, at));
      at += plain;
      if (plain < Long.BYTES) {
        if (bytes[at] != '"') {
          break;
        }
        add(JsonKind.STRING, start + 1, at);
        return at + 1;
      }
    }
    return unusualString(start, at);
  }

  private int unusualString(int start, int from) throws UnwritableException {
    boolean hasEscapes = false;
    int at = from;
    while (at < limit && bytes[at] != '"') {
      hasEscapes |= bytes[at] == '\\';
      int length = JsonStrings.characterLength(bytes, at, limit);
      if (length == 0) {
        throw bytes[at] == '\\'
            ? broken(at)
            : malformed(
                "The body is not UTF-8 at byte "
                    + (at - origin)
                    + ". If it has another encoding, set event_time's charset.");
      }
      at += length;
    }
    expect(at, '"');
    int token = add(JsonKind.STRING, start + 1, at);
    tags[token] |= (byte) (hasEscapes ? ESCAPED : 0);
    return at + 1;
  }

  private int number(int start) throws UnwritableException {
    int at = byteAt(start) == '-' ? start + 1 : start;
    at = byteAt(at) == '0' ? at + 1 : digits(at);
    int integerEnd = at;
    if (byteAt(at) == '.') {
      at = digits(at + 1);
    }
    if (byteAt(at) == 'e' || byteAt(at) == 'E') {
      at = digits(byteAt(at + 1) == '-' || byteAt(at + 1) == '+' ? at + 2 : at + 1);
    }
    add(at == integerEnd ? JsonKind.INTEGER : JsonKind.FRACTION, start, at);
    return at;
  }

  private int digits(int start) throws UnwritableException {
    int at = start;
    while (at < limit && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    if (at == start) {
      throw broken(at);
    }
    return at;
  }

  private int word(int start, String word, JsonKind kind) throws UnwritableException {
    for (int i = 1; i < word.length(); i++) {
      expect(start + i, word.charAt(i));
    }
    add(kind, start, start + word.length());
    return start + word.length();
  }

  @SuppressWarnings("EnumOrdinal") // A byte is stored with no write barrier.
  private int add(JsonKind kind, int start, int end) throws UnwritableException {
    int token = count++;
    if (token == tags.length) {
      grow();
    }
    tags[token] = (byte) kind.ordinal();
    starts[token] = start;
    ends[token] = end;
    nexts[token] = token + 1;
    return token;
  }

  private void grow() throws UnwritableException {
    if (tags.length == maxTokens) {
      throw tooLarge("has more than " + maxTokens + " keys and values");
    }
    int capacity = Math.min(maxTokens, 2 * tags.length);
    tags = Arrays.copyOf(tags, capacity);
    starts = Arrays.copyOf(starts, capacity);
    ends = Arrays.copyOf(ends, capacity);
    nexts = Arrays.copyOf(nexts, capacity);
  }

  private int spaces(int start) {
    return byteAt(start) > ' ' ? start : skipSpaces(start);
  }

  private int skipSpaces(int start) {
    int at = start;
    while (JsonStrings.isSpace(byteAt(at))) {
      at++;
    }
    return at;
  }

  /** Where the wanted character is, which only spaces may precede. */
  private int seek(int start, char wanted) throws UnwritableException {
    if (byteAt(start) == wanted) {
      return start;
    }
    int at = skipSpaces(start);
    expect(at, wanted);
    return at;
  }

  private void expect(int at, char wanted) throws UnwritableException {
    if (byteAt(at) != wanted) {
      throw broken(at);
    }
  }

  /** Zero past the end, which nothing in the grammar accepts. */
  private int byteAt(int index) {
    return index < limit ? bytes[index] : 0;
  }

  private UnwritableException broken(int at) {
    return malformed(
        at >= limit
            ? "The JSON is cut off."
            : "The JSON is broken near byte " + (at - origin) + ".");
  }

  private static UnwritableException malformed(String detail) {
    return new UnwritableException(Rejected.Reason.MALFORMED, detail);
  }

  private static UnwritableException tooLarge(String how) {
    return new UnwritableException(
        Rejected.Reason.TOO_LARGE, "The JSON " + how + ", which is the limit for Parquet.");
  }
}
