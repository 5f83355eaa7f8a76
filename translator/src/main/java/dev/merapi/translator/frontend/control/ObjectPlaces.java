package dev.merapi.translator.frontend.control;

import dev.merapi.translator.frontend.control.TemplateSlot.Option;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Maps the objects of one state, one to one, onto those of a {@link Template}. */
final class ObjectPlaces {
  private final Map<Mutable, List<TemplateSlot>> places;
  private final State state;
  private final Set<Mutable> reachable;
  private final @Nullable Owners owners;
  private final Map<Mutable, Mutable> placed = new HashMap<>();
  private final Set<Mutable> taken = new HashSet<>();

  /**
   * Starts with no object placed.
   *
   * @param places the template's objects, with their fields
   * @param reachable the state's objects that are still in use
   * @param owners those of the state, if it arrives at a loop's header
   */
  ObjectPlaces(
      Map<Mutable, List<TemplateSlot>> places,
      State state,
      Set<Mutable> reachable,
      @Nullable Owners owners) {
    this.places = places;
    this.state = state;
    this.reachable = reachable;
    this.owners = owners;
  }

  /** The place of an object, if it has one yet. */
  @Nullable Mutable of(Mutable object) {
    return placed.get(object);
  }

  void put(Mutable object, Mutable place) {
    placed.put(object, place);
    taken.add(place);
  }

  /** Finds a free place, if possible among those that the referring slot already has. */
  Mutable find(Mutable object, List<Option> candidates) {
    boolean keepsName = places.containsKey(object) && !taken.contains(object);
    for (Option option : candidates) {
      if (keepsName && option.sample == object) {
        return object;
      }
    }
    for (Option option : candidates) {
      if (option.sample instanceof Mutable other
          && (!keepsName || isMovable(object))
          && isVacant(other, object)) {
        return other;
      }
    }
    return taken.contains(object) ? new Mutable(object.className()) : object;
  }

  private boolean isVacant(Mutable place, Mutable object) {
    return !taken.contains(place)
        && (!reachable.contains(place) || isMovable(place) && isMovable(object))
        && place.className().equals(object.className())
        && Objects.requireNonNull(places.get(place)).size() == state.contents(object).size();
  }

  /** At a loop's header, an object with one owner goes with its variable rather than its name. */
  private boolean isMovable(Mutable object) {
    return owners != null && !owners.isShared(object);
  }
}
