package dev.merapi.internal.marshal;

import dev.merapi.internal.marshal.Columns.Gathered;
import dev.merapi.internal.residency.Repeats;
import dev.merapi.translator.input.AccessPath.Step;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a launch that holds two copies of one object's field and writes either, since the other
 * would not see the write.
 */
public final class SingleCopies {
  private final HostObjects objects;
  private final IdentityHashMap<@Nullable Object[], Reached> ways = new IdentityHashMap<>();

  /** Fields of the same objects share one search. Arrays in a key are compared by identity. */
  private final Map<List<@Nullable Object[]>, Set<Object>> repeats = new HashMap<>();

  public SingleCopies(HostObjects objects) {
    this.objects = objects;
  }

  public void require(Columns columns) {
    Map<String, List<Gathered>> byField = new HashMap<>();
    for (List<Gathered> ofArray : columns.byArray()) {
      for (Gathered gathered : ofArray) {
        if (gathered.isLeaf() && !gathered.steps.isEmpty()) {
          Step last = gathered.lastStep();
          String key = last.owner() + " " + last.name() + " " + gathered.column.part();
          byField.computeIfAbsent(key, unused -> new ArrayList<>()).add(gathered);
        }
      }
    }
    for (List<Gathered> copies : byField.values()) {
      if (copies.stream().anyMatch(copy -> copy.written)) {
        require(copies);
      }
    }
  }

  private void require(List<Gathered> copies) {
    List<@Nullable Object[]> holders = new ArrayList<>();
    for (Gathered copy : copies) {
      List<Step> way = copy.steps.subList(0, copy.steps.size() - 1);
      holders.add(ways.computeIfAbsent(copy.elements, Reached::new).follow(way, objects).ends);
    }
    FieldPath step = new FieldPath(List.of(copies.get(0).lastStep()), objects);
    Field field = fieldOfAny(holders, step);
    if (field == null || field.getDeclaringClass().isRecord()) {
      return;
    }
    // The host's view of a field is one more copy of it.
    Set<@Nullable Object> users = objects.usersOf(field);
    if (!users.isEmpty()) {
      holders.add(users.toArray());
    }
    Set<Object> repeated = repeats.computeIfAbsent(holders, SingleCopies::repeatsAmong);
    // An object may be shared freely among the copies that are only read.
    for (int copy = 0; copy < copies.size() && !repeated.isEmpty(); copy++) {
      if (copies.get(copy).written && anyHasField(holders.get(copy), repeated, step)) {
        throw new IllegalArgumentException(
            "The kernel writes the field "
                + field.getName()
                + " of objects in an array, and reaches one "
                + field.getDeclaringClass().getSimpleName()
                + " twice. Give each element an object of its own, and pass it only there.");
      }
    }
  }

  private static boolean anyHasField(
      @Nullable Object[] holders, Set<Object> among, FieldPath step) {
    for (Object holder : holders) {
      if (step.lastField(holder) != null && among.contains(holder)) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Field fieldOfAny(List<@Nullable Object[]> holders, FieldPath step) {
    for (@Nullable Object[] array : holders) {
      for (Object holder : array) {
        Field field = step.lastField(holder);
        if (field != null) {
          return field;
        }
      }
    }
    return null;
  }

  private static Set<Object> repeatsAmong(List<@Nullable Object[]> arrays) {
    if (arrays.size() == 1) {
      return Repeats.among(arrays.get(0));
    }
    List<@Nullable Object> all = new ArrayList<>();
    for (@Nullable Object[] array : arrays) {
      all.addAll(Arrays.asList(array));
    }
    return Repeats.among(all.toArray());
  }
}
