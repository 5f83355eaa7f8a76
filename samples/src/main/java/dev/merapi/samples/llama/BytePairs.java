package dev.merapi.samples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Llama 3's spelling: words are cut by a pattern, and their bytes merge in a listed order. */
final class BytePairs implements Spelling {
  /** The character that stands for each byte: itself if it is visible, and else one from U+0100. */
  static final List<String> BYTE_SYMBOLS = byteSymbols();

  private static final Pattern WORD =
      Pattern.compile(
          "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}{1,3}"
              + "| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+",
          Pattern.UNICODE_CHARACTER_CLASS);

  private final Set<String> vocabulary;
  private final Map<String, Double> ranks = new HashMap<>();

  BytePairs(GgufFile file, Set<String> vocabulary) throws IOException {
    this.vocabulary = vocabulary;
    String words = file.get("tokenizer.ggml.pre", String.class);
    if (!Set.of("llama-bpe", "llama3", "llama-v3").contains(words)) {
      throw file.problem("cuts words in the " + words + " way; only llama-bpe is supported");
    }
    for (String pair : file.list("tokenizer.ggml.merges", String.class)) {
      ranks.putIfAbsent(pair, (double) ranks.size());
    }
  }

  private static List<String> byteSymbols() {
    List<String> symbols = new ArrayList<>();
    int spare = 256;
    for (int value = 0; value < 256; value++) {
      boolean isVisible = value > ' ' && value < 0x7F || value > 0xA0 && value != 0xAD;
      symbols.add(Character.toString(isVisible ? value : spare++));
    }
    return List.copyOf(symbols);
  }

  static List<String> symbols(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return IntStream.range(0, bytes.length)
        .mapToObj(i -> BYTE_SYMBOLS.get(bytes[i] & 255))
        .toList();
  }

  @Override
  public List<String> split(String text) {
    return WORD.matcher(text)
        .results()
        .flatMap(word -> splitWord(symbols(word.group())).stream())
        .toList();
  }

  private List<String> splitWord(List<String> symbols) {
    String whole = String.join("", symbols);
    return vocabulary.contains(whole)
        ? List.of(whole)
        : Spelling.merge(
            symbols,
            (left, right) -> ranks.getOrDefault(left + ' ' + right, Double.POSITIVE_INFINITY));
  }

  @Override
  public byte[] bytesOf(String token) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    token
        .codePoints()
        .forEach(symbol -> bytes.write(BYTE_SYMBOLS.indexOf(Character.toString(symbol))));
    return bytes.toByteArray();
  }
}
