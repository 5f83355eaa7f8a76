package dev.merapi.samples.llama;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.io.IOException;

/** Lets a token look at those before it, whose keys and values it keeps. */
final class Attention {
  private final Shape shape;
  private final Rotations rotations;
  private final Norm norm;
  private final Weights toQuery;
  private final Weights toKey;
  private final Weights toValue;
  private final Weights toOutput;

  /** A row for each position. */
  private final FloatArray keys;

  /** A column for each position, so that a sum over positions reads neighbours. */
  private final FloatArray values;

  Attention(String prefix, Shape shape, Rotations rotations, Storage storage) throws IOException {
    this.shape = shape;
    this.rotations = rotations;
    norm = new Norm(storage.load(prefix + "attn_norm", 1, shape.width()), shape.epsilon());
    toQuery = storage.load(prefix + "attn_q", shape.queryWidth(), shape.width());
    toKey = storage.load(prefix + "attn_k", shape.keyWidth(), shape.width());
    toValue = storage.load(prefix + "attn_v", shape.keyWidth(), shape.width());
    toOutput = storage.load(prefix + "attn_output", shape.width(), shape.queryWidth());
    keys = storage.floats(shape.context() * shape.keyWidth());
    values = storage.floats(keys.length());
  }

  @Kernel(fastMath = true)
  void addTo(float[] state, int position) {
    float[] input = norm.apply(state);
    FloatArray key = keys.slice(position * shape.keyWidth(), (position + 1) * shape.keyWidth());
    float[] query = new float[shape.queryWidth()];
    rotations.project(toQuery, query.length, input, position, (row, value) -> query[row] = value);
    rotations.project(toKey, key.length(), input, position, key::set);
    for (@Parallel int row = 0; row < shape.keyWidth(); row++) {
      values.set(row * shape.context() + position, toValue.dot(row, input));
    }
    float[] blend = blend(score(query, position + 1), position + 1);
    for (@Parallel int row = 0; row < state.length; row++) {
      state[row] += toOutput.dot(row, blend);
    }
  }

  private float[] score(float[] query, int count) {
    int width = shape.headWidth();
    float scale = 1 / (float) Math.sqrt(width);
    float[] scores = new float[shape.heads() * count];
    for (@Parallel int head = 0; head < shape.heads(); head++) {
      for (@Parallel int earlier = 0; earlier < count; earlier++) {
        int key = earlier * shape.keyWidth() + shape.keyStart(head);
        @Reduce float sum = 0;
        for (@Parallel int i = 0; i < width; i++) {
          sum += query[head * width + i] * keys.get(key + i);
        }
        scores[head * count + earlier] = sum * scale;
      }
    }
    return scores;
  }

  /** Averages each head's values, weighted by the softmax of its scores. */
  private float[] blend(float[] scores, int count) {
    float[] blend = new float[shape.queryWidth()];
    for (@Parallel int head = 0; head < shape.heads(); head++) {
      for (@Parallel int i = 0; i < shape.headWidth(); i++) {
        int row = (shape.keyStart(head) + i) * shape.context();
        @Reduce float highest = -Float.MAX_VALUE;
        for (@Parallel int earlier = 0; earlier < count; earlier++) {
          highest = Math.max(highest, scores[head * count + earlier]);
        }
        @Reduce float total = 0;
        @Reduce float sum = 0;
        for (@Parallel int earlier = 0; earlier < count; earlier++) {
          float weight = (float) Math.exp(scores[head * count + earlier] - highest);
          total += weight;
          sum += weight * values.get(row + earlier);
        }
        blend[head * shape.headWidth() + i] = sum / total;
      }
    }
    return blend;
  }
}
