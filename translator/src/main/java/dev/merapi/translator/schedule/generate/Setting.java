package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.Target;
import dev.merapi.translator.TranslationObserver;
import dev.merapi.translator.ir.Position;
import java.util.HashSet;
import java.util.Set;

/** What all the variants of one parallel loop share. */
public final class Setting {
  private final Target target;
  private final boolean defers;
  private final boolean announcesFootprints;
  private final TranslationObserver observer;
  private final Position position;
  private final Set<String> said = new HashSet<>();

  public Setting(
      Target target,
      boolean defers,
      boolean announcesFootprints,
      TranslationObserver observer,
      Position position) {
    this.target = target;
    this.defers = defers;
    this.announcesFootprints = announcesFootprints;
    this.observer = observer;
    this.position = position;
  }

  public Target target() {
    return target;
  }

  /** Whether a variant is built only when a launch picks it. */
  public boolean defers() {
    return defers;
  }

  boolean announcesFootprints() {
    return announcesFootprints;
  }

  /** Tells the user, once, of a way in which the loop may run. */
  public void remark(String text) {
    if (said.add(text)) {
      observer.remark(position, text);
    }
  }

  /** The same, for code that reads more than the nest as written does. */
  public Setting withoutFootprints() {
    return new Setting(target, defers, false, observer, position);
  }

  /** The same, but remarking on nothing. */
  public Setting quiet() {
    return new Setting(target, defers, announcesFootprints, TranslationObserver.NONE, position);
  }
}
