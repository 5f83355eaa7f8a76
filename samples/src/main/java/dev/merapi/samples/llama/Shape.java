package dev.merapi.samples.llama;

import java.io.IOException;

/**
 * A model's sizes.
 *
 * @param width the length of the vector that passes through the layers
 * @param hidden the length of the feed-forward network's inner vector
 * @param keyHeads the heads that have keys and values of their own; the others share them
 * @param context the most tokens that can be kept
 * @param epsilon keeps normalisation from dividing by zero
 */
record Shape(
    int layers,
    int width,
    int hidden,
    int heads,
    int keyHeads,
    int headWidth,
    int context,
    float epsilon) {
  static Shape of(GgufFile file, int wantedContext) throws IOException {
    String architecture = file.get("general.architecture", String.class);
    if (!architecture.equals("llama")) {
      throw file.problem("has the architecture " + architecture + "; only llama is supported");
    }
    int width = file.size("llama.embedding_length");
    int heads = file.size("llama.attention.head_count");
    Shape shape =
        new Shape(
            file.size("llama.block_count"),
            width,
            file.size("llama.feed_forward_length"),
            heads,
            file.size("llama.attention.head_count_kv", heads),
            file.size("llama.attention.key_length", width / heads),
            Math.min(wantedContext, file.size("llama.context_length")),
            file.get("llama.attention.layer_norm_rms_epsilon", Double.class).floatValue());
    if (heads % shape.keyHeads != 0 || shape.headWidth % 2 != 0 || shape.headWidth == 0) {
      throw file.problem("is damaged: its heads do not fit together in " + shape);
    }
    if ((double) heads * shape.headWidth * shape.context > Integer.MAX_VALUE) {
      throw file.problem("is too wide to keep " + shape.context + " tokens");
    }
    return shape;
  }

  int queryWidth() {
    return heads * headWidth;
  }

  int keyWidth() {
    return keyHeads * headWidth;
  }

  /** Returns where the head whose keys and values a head uses starts. */
  int keyStart(int head) {
    return head / (heads / keyHeads) * headWidth;
  }
}
