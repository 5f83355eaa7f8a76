package dev.merapi.samples.llama;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.io.IOException;

/**
 * Lets a token look at those before it.
 *
 * @param keys those of the tokens so far, a row for each
 * @param values theirs, a column for each, so that a sum over the tokens reads neighbours
 */
record Attention(
    Weights norm,
    Weights toQuery,
    Weights toKey,
    Weights toValue,
    Weights toOutput,
    FloatArray keys,
    FloatArray values) {
  static Attention load(String prefix, Shape shape, Storage storage) throws IOException {
    return new Attention(
        storage.load(prefix + "attn_norm", 1, shape.width()),
        storage.load(prefix + "attn_q", shape.queryWidth(), shape.width()),
        storage.load(prefix + "attn_k", shape.keyWidth(), shape.width()),
        storage.load(prefix + "attn_v", shape.keyWidth(), shape.width()),
        storage.load(prefix + "attn_output", shape.width(), shape.queryWidth()),
        storage.floats(shape.context() * shape.keyWidth()),
        storage.floats(shape.context() * shape.keyWidth()));
  }

  @Kernel(fastMath = true)
  void apply(Step step, int position) {
    Shape shape = step.shape();
    FloatArray key = keys.slice(position * shape.keyWidth(), (position + 1) * shape.keyWidth());
    step.normalise(norm);
    step.rotations().project(toQuery, step.input(), position, step.query());
    step.rotations().project(toKey, step.input(), position, key);
    for (@Parallel int row = 0; row < shape.keyWidth(); row++) {
      values.set(row * shape.context() + position, toValue.dot(row, step.input()));
    }
    score(shape, step.query(), position + 1, step.scores());
    blend(shape, step.scores(), position + 1, step.blend());
    step.addProduct(toOutput, step.blend());
  }

  private void score(Shape shape, FloatArray query, int count, FloatArray scores) {
    int width = shape.headWidth();
    float scale = 1 / (float) Math.sqrt(width);
    for (@Parallel int head = 0; head < shape.heads(); head++) {
      for (@Parallel int earlier = 0; earlier < count; earlier++) {
        int key = earlier * shape.keyWidth() + shape.keyStart(head);
        @Reduce float sum = 0;
        for (@Parallel int i = 0; i < width; i++) {
          sum += query.get(head * width + i) * keys.get(key + i);
        }
        scores.set(head * count + earlier, sum * scale);
      }
    }
  }

  /** Averages each head's values, weighted by the softmax of its scores. */
  private void blend(Shape shape, FloatArray scores, int count, FloatArray blend) {
    for (@Parallel int head = 0; head < shape.heads(); head++) {
      for (@Parallel int i = 0; i < shape.headWidth(); i++) {
        int row = (shape.keyStart(head) + i) * shape.context();
        @Reduce float highest = -Float.MAX_VALUE;
        for (@Parallel int earlier = 0; earlier < count; earlier++) {
          highest = Math.max(highest, scores.get(head * count + earlier));
        }
        @Reduce float total = 0;
        @Reduce float sum = 0;
        for (@Parallel int earlier = 0; earlier < count; earlier++) {
          float weight = (float) Math.exp(scores.get(head * count + earlier) - highest);
          total += weight;
          sum += weight * values.get(row + earlier);
        }
        blend.set(head * shape.headWidth() + i, sum / total);
      }
    }
  }
}
