package dev.merapi.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merapi.Gpu;
import dev.merapi.samples.llama.GeneratedModel;
import dev.merapi.samples.llama.GgufFile;
import dev.merapi.samples.llama.Tokenizer;
import dev.merapi.samples.llama.Transformer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.apache.commons.io.output.WriterOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@link Transformer}. */
@Command(
    name = "llama",
    description = "Continues a text with a language model of the Llama architecture.",
    showDefaultValues = true,
    sortOptions = false)
final class LanguageModel extends Sample {
  /** The device is idle while text goes to the terminal, which no eye needs at every token. */
  private static final long NANOS_BETWEEN_FLUSHES = 40_000_000;

  @Parameters(
      paramLabel = "GGUF",
      arity = "0..1",
      description = "A model with F32, F16 or Q8_0 weights.")
  private @Nullable Path model;

  @Option(
      names = {"-p", "--prompt"},
      description = "The text to continue.")
  private String prompt = "Once upon a time";

  @Option(
      names = {"-n", "--tokens"},
      description = "The most tokens to add.")
  private int tokens = 64;

  @Option(names = "--temperature", description = "0 always takes the likeliest token.")
  private float temperature = 0;

  @Option(names = "--seed", description = "For a temperature above 0.")
  private long seed = 1;

  @Option(
      names = "--generated",
      paramLabel = "SHAPE",
      description =
          "With no file, use random weights, which give nonsense: ${COMPLETION-CANDIDATES}.")
  private GeneratedModel generated = GeneratedModel.TINY;

  @Option(
      names = "--check",
      description = "Compare one step with the JVM, as the tiny model always does.")
  private boolean check;

  @Override
  void run() throws IOException {
    requireRange("--tokens", tokens, 1, 1 << 20);
    require(temperature >= 0, "--temperature cannot be negative");
    if (model != null) {
      run(model, check);
      return;
    }
    Path file = Files.createTempFile("merapi", ".gguf");
    file.toFile().deleteOnExit();
    generated.write(file);
    run(file, check || generated == GeneratedModel.TINY);
  }

  private void run(Path path, boolean compares) throws IOException {
    try (GgufFile file = GgufFile.open(path)) {
      Tokenizer tokenizer = Tokenizer.of(file);
      int[] start = tokenizer.encode(prompt);
      require(start.length > 0, "--prompt cannot be empty for this model");
      try (Transformer transformer =
          Transformer.load(file, tokenizer.size(), start.length + tokens, this::showProgress)) {
        require(
            start.length <= transformer.context(),
            "The prompt is longer than the model's " + transformer.context() + " tokens");
        if (compares) {
          compare(
              () -> Gpu.launch(transformer::logits, start[0], 0),
              () -> transformer.logits(start[0], 0),
              new Tolerance(1e-3)::allows);
        } else {
          print("Device", Gpu.device().name());
        }
        generate(transformer, tokenizer, start);
      }
    }
  }

  private void generate(Transformer transformer, Tokenizer tokenizer, int[] start)
      throws IOException {
    Random random = new Random(seed);
    int token = 0;
    for (int position = 0; position < start.length; position++) {
      token =
          Gpu.launch(transformer::next, start[position], position, temperature, random.nextLong());
      showProgress(position + 1, start.length);
    }
    out().printf("%n%s", prompt);
    // A token can end in the middle of a character, which this stream keeps until it is whole.
    OutputStream text =
        WriterOutputStream.builder()
            .setWriter(out())
            .setCharsetDecoder(UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE))
            .get();
    long began = System.nanoTime();
    long shown = began;
    int position = start.length;
    while (!tokenizer.isEnd(token)) {
      text.write(tokenizer.decode(token));
      if (System.nanoTime() - shown > NANOS_BETWEEN_FLUSHES) {
        text.flush();
        shown = System.nanoTime();
      }
      if (position + 1 - start.length == tokens || position == transformer.context()) {
        break;
      }
      token = Gpu.launch(transformer::next, token, position++, temperature, random.nextLong());
    }
    text.flush();
    double seconds = (System.nanoTime() - began) / 1e9;
    out().printf("%n%n");
    print("Tokens a second", "%.1f".formatted((position - start.length) / seconds));
  }
}
