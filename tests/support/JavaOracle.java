import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells what java.util.regex does. A line of input has a pattern, a template and rows, each as UTF-8
 * in hex. A line of output is JSON: null for a bad pattern, or else an answer for each row.
 */
public class JavaOracle {
  private static final HexFormat HEX = HexFormat.of();

  /** Ends a search that backtracks for too long. */
  private static final class Metered implements CharSequence {
    private final String text;
    private int readsLeft = 2_000_000;

    Metered(String text) {
      this.text = text;
    }

    public char charAt(int index) {
      if (--readsLeft < 0) throw new IllegalStateException();
      return text.charAt(index);
    }

    public int length() {
      return text.length();
    }

    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    public String toString() {
      return text;
    }
  }

  private static String quoted(String text) {
    return '"' + HEX.formatHex(text.getBytes(StandardCharsets.UTF_8)) + '"';
  }

  private static String position(String row, int index) {
    if (index > 0 && Character.isHighSurrogate(row.charAt(index - 1))) {
      throw new IllegalStateException();
    }
    return String.valueOf(row.codePointCount(0, index));
  }

  private static String spans(Matcher matcher, String row) {
    var matches = new StringJoiner(",", "[", "]");
    while (matcher.find()) {
      var groups = new StringJoiner(",", "[", "]");
      for (int i = 0; i <= matcher.groupCount(); i++) {
        groups.add(
            matcher.start(i) < 0
                ? "null"
                : "{\"start\":" + position(row, matcher.start(i))
                    + ",\"end\":" + position(row, matcher.end(i)) + "}");
      }
      matches.add(groups.toString());
    }
    return matches.toString();
  }

  private static String answer(Pattern pattern, String template, String row) {
    var text = new Metered(row);
    var pieces = new StringJoiner(",", "[", "]");
    for (String piece : pattern.split(text, -1)) pieces.add(quoted(piece));
    return String.format(
        "{\"spans\":%s,\"match\":%b,\"fullmatch\":%b,\"split\":%s,\"replace\":%s}",
        spans(pattern.matcher(text), row),
        pattern.matcher(text).lookingAt(),
        pattern.matcher(text).matches(),
        pieces,
        quoted(pattern.matcher(text).replaceAll(template)));
  }

  public static void main(String[] arguments) throws IOException {
    var input = new BufferedReader(new InputStreamReader(System.in));
    System.out.println(Runtime.version().feature());
    for (String line; (line = input.readLine()) != null; ) {
      List<String> texts =
          Arrays.stream(line.split(",", -1))
              .map(hex -> new String(HEX.parseHex(hex), StandardCharsets.UTF_8))
              .toList();
      try {
        var pattern = Pattern.compile(texts.get(0));
        var answers = new StringJoiner(",", "[", "]");
        for (String row : texts.subList(2, texts.size())) {
          answers.add(answer(pattern, texts.get(1), row));
        }
        System.out.println(answers);
      } catch (RuntimeException | StackOverflowError error) {
        System.out.println("null");
      }
    }
  }
}
