package dev.merapi.samples.llama;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A model on the device, with its memory of one text. Tokens must come in order of position. */
public final class Transformer implements AutoCloseable {
  /** Hears how far loading has come. */
  @FunctionalInterface
  public interface Progress {
    /** Says that so many of the layers are loaded. */
    void report(int done, int total);
  }

  private record Layer(Attention attention, FeedForward feedForward) {}

  private final Storage storage;
  private final Step step;
  private final int vocabulary;
  private final Weights embeddings;
  private final Layer[] layers;
  private final Weights norm;
  private final Weights toLogits;

  private Transformer(
      GgufFile file, Shape shape, int vocabulary, Storage storage, Progress progress)
      throws IOException {
    this.storage = storage;
    this.vocabulary = vocabulary;
    embeddings = storage.load("token_embd", vocabulary, shape.width());
    step = Step.allocate(shape, Rotations.of(file, shape, storage), storage);
    List<Layer> loaded = new ArrayList<>();
    while (loaded.size() < shape.layers()) {
      String prefix = "blk." + loaded.size() + '.';
      loaded.add(
          new Layer(
              Attention.load(prefix, shape, storage), FeedForward.load(prefix, shape, storage)));
      progress.report(loaded.size(), shape.layers());
    }
    layers = loaded.toArray(new Layer[0]);
    norm = storage.load("output_norm", 1, shape.width());
    toLogits =
        file.unreadTensors().contains("output.weight")
            ? storage.load("output", vocabulary, shape.width())
            : embeddings;
    if (!file.unreadTensors().isEmpty()) {
      throw file.problem(
          "has the tensor " + file.unreadTensors().iterator().next() + ", which is not supported");
    }
  }

  /** Loads a model, with room for {@code context} tokens, or for as many as it was trained on. */
  public static Transformer load(GgufFile file, int vocabulary, int context, Progress progress)
      throws IOException {
    Storage storage = new Storage(file);
    try {
      return new Transformer(file, Shape.of(file, context), vocabulary, storage, progress);
    } catch (IOException | RuntimeException e) {
      storage.close();
      throw e;
    }
  }

  /** Returns how many tokens there is room for. */
  public int context() {
    return step.shape().context();
  }

  /** Takes in a token, and returns the logarithms of the next one's odds. */
  @Kernel(fastMath = true)
  public float[] logits(int token, int position) {
    FloatArray state = step.state();
    for (@Parallel int i = 0; i < state.length(); i++) {
      state.set(i, embeddings.get(token * state.length() + i));
    }
    for (Layer layer : layers) {
      layer.attention().apply(step, position);
      layer.feedForward().apply(step);
    }
    step.normalise(norm);
    float[] logits = new float[vocabulary];
    for (@Parallel int row = 0; row < vocabulary; row++) {
      logits[row] = toLogits.dot(row, step.input());
    }
    return logits;
  }

  /** Takes in a token, and draws the next. A temperature of 0 gives the likeliest. */
  @Kernel
  public int next(int token, int position, float temperature, long seed) {
    float[] logits = logits(token, position);
    @Reduce float highest = Float.NEGATIVE_INFINITY;
    @Reduce int chosen = 0;
    // The highest logit after adding Gumbel noise is a draw from the softmax, with no sum to take.
    for (@Parallel int i = 0; i < logits.length; i++) {
      float noisy = logits[i] + temperature * gumbel(new SplittableRandom(seed + i).nextInt());
      if (noisy > highest) {
        highest = noisy;
        chosen = i;
      }
    }
    return chosen;
  }

  private static float gumbel(int bits) {
    float uniform = (bits >>> 8 | 1) * 0x1p-24f;
    float exponential = -(float) Math.log(uniform);
    return -(float) Math.log(exponential);
  }

  @Override
  public void close() {
    storage.close();
  }
}
