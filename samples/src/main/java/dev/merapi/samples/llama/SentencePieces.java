package dev.merapi.samples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Llama 2's spelling: characters merge by score, and those left unknown go as single bytes. */
final class SentencePieces implements Spelling {
  private static final char SPACE = '▁';
  private static final Pattern BYTE = Pattern.compile("<0x(\\p{XDigit}{2})>");

  private final Map<String, Double> costs = new HashMap<>();
  private final String prefix;

  SentencePieces(GgufFile file, List<String> tokens) throws IOException {
    List<Double> scores = file.list("tokenizer.ggml.scores", Double.class);
    if (scores.size() != tokens.size()) {
      throw file.problem(
          "is damaged: it has " + scores.size() + " scores for " + tokens.size() + " tokens");
    }
    IntStream.range(0, tokens.size())
        .forEach(token -> costs.put(tokens.get(token), -scores.get(token)));
    prefix = file.get("tokenizer.ggml.add_space_prefix", Boolean.class, true) ? " " : "";
  }

  @Override
  public List<String> split(String text) {
    List<String> symbols =
        (prefix + text).replace(' ', SPACE).codePoints().mapToObj(Character::toString).toList();
    return Spelling.merge(
            symbols, (left, right) -> costs.getOrDefault(left + right, Double.POSITIVE_INFINITY))
        .stream()
        .flatMap(piece -> costs.containsKey(piece) ? Stream.of(piece) : asBytes(piece))
        .toList();
  }

  private static Stream<String> asBytes(String piece) {
    byte[] bytes = piece.getBytes(UTF_8);
    return IntStream.range(0, bytes.length).mapToObj(i -> "<0x%02X>".formatted(bytes[i]));
  }

  @Override
  public byte[] bytesOf(String token) {
    Matcher single = BYTE.matcher(token);
    return single.matches()
        ? new byte[] {(byte) Integer.parseInt(single.group(1), 16)}
        : token.replace(SPACE, ' ').getBytes(UTF_8);
  }
}
