package dev.merapi.samples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Turns text into tokens and back, by the vocabulary in a model's file. */
public final class Tokenizer {
  static final int NORMAL = 1;
  static final int CONTROL = 3;
  private static final int USER_DEFINED = 4;

  /** The markers that end a turn of a chat, beside the one that the file names. */
  private static final Set<String> ENDS =
      Set.of("<|end_of_text|>", "<|eot_id|>", "<|eom_id|>", "<|im_end|>");

  private final GgufFile file;
  private final List<String> tokens;
  private final List<Long> kinds;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final Spelling spelling;
  private final Pattern markers;
  private final int end;

  private Tokenizer(GgufFile file) throws IOException {
    this.file = file;
    tokens = file.list("tokenizer.ggml.tokens", String.class);
    kinds = file.list("tokenizer.ggml.token_type", Long.class);
    if (kinds.size() != tokens.size()) {
      throw file.problem(
          "is damaged: it has " + kinds.size() + " types for " + tokens.size() + " tokens");
    }
    IntStream.range(0, tokens.size()).forEach(token -> numbers.put(tokens.get(token), token));
    String family = file.get("tokenizer.ggml.model", String.class);
    spelling =
        switch (family) {
          case "gpt2" -> new BytePairs(file, numbers.keySet());
          case "llama" -> new SentencePieces(file, tokens);
          default ->
              throw file.problem(
                  "has a " + family + " tokenizer; only gpt2 and llama are supported");
        };
    markers = markerPattern();
    end = namedToken("tokenizer.ggml.eos_token_id");
  }

  /** Reads a file's vocabulary. */
  public static Tokenizer of(GgufFile file) throws IOException {
    return new Tokenizer(file);
  }

  /** Matches the tokens that are written out whole, the longest first, or nothing if none is. */
  private Pattern markerPattern() {
    return Pattern.compile(
        IntStream.range(0, tokens.size())
            .filter(token -> kinds.get(token) == CONTROL || kinds.get(token) == USER_DEFINED)
            .mapToObj(tokens::get)
            .filter(marker -> !marker.isEmpty())
            .sorted(Comparator.comparingInt(String::length).reversed())
            .map(marker -> Pattern.quote(marker) + '|')
            .collect(joining("", "", "(?!)")));
  }

  private int namedToken(String key) throws IOException {
    long token = file.get(key, Long.class);
    if (token < 0 || token >= tokens.size()) {
      throw file.problem("is damaged: " + key + " is " + token);
    }
    return (int) token;
  }

  /** Returns how many tokens there are. */
  public int size() {
    return tokens.size();
  }

  /** Returns the tokens that start a text. Markers in it, such as a chat's, become their own. */
  public int[] encode(String text) throws IOException {
    IntStream.Builder encoded = IntStream.builder();
    if (file.get("tokenizer.ggml.add_bos_token", Boolean.class, true)) {
      encoded.add(namedToken("tokenizer.ggml.bos_token_id"));
    }
    for (String piece : split(text)) {
      Integer token = numbers.get(piece);
      if (token == null) {
        throw file.problem("has no token for " + piece);
      }
      encoded.add(token);
    }
    return encoded.build().toArray();
  }

  private List<String> split(String text) {
    List<String> pieces = new ArrayList<>();
    Matcher marker = markers.matcher(text);
    for (int done = 0; done < text.length(); ) {
      boolean found = marker.find();
      int plainEnd = found ? marker.start() : text.length();
      if (plainEnd > done) {
        pieces.addAll(spelling.split(text.substring(done, plainEnd)));
      }
      if (found) {
        pieces.add(marker.group());
      }
      done = found ? marker.end() : plainEnd;
    }
    return pieces;
  }

  /** Returns a token's UTF-8 bytes, which need not be whole characters. */
  public byte[] decode(int token) {
    if (kinds.get(token) == CONTROL) {
      return new byte[0];
    }
    return kinds.get(token) == USER_DEFINED
        ? tokens.get(token).getBytes(UTF_8)
        : spelling.bytesOf(tokens.get(token));
  }

  /** Returns whether a token ends the text. */
  public boolean isEnd(int token) {
    return token == end || ENDS.contains(tokens.get(token));
  }
}
