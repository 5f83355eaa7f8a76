package dev.merapi.translator.schedule.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The words of a schedule's text: each is a name, or {@code name=value,value}. */
final class ScheduleWords {
  private final Map<String, String> values = new HashMap<>();

  ScheduleWords(String text) {
    for (String word : text.split(" ", -1)) {
      String[] halves = word.split("=", 2);
      values.put(halves[0], halves[halves.length - 1]);
    }
  }

  static void write(StringBuilder text, String name, List<Integer> numbers) {
    text.append(' ').append(name);
    for (int i = 0; i < numbers.size(); i++) {
      text.append(i == 0 ? '=' : ',').append(numbers.get(i));
    }
  }

  boolean has(String name) {
    return values.containsKey(name);
  }

  int number(String name) {
    return Integer.parseInt(value(name));
  }

  List<Integer> numbers(String name) {
    List<Integer> numbers = new ArrayList<>();
    for (String number : value(name).split(",", -1)) {
      numbers.add(Integer.valueOf(number));
    }
    return numbers;
  }

  <E extends Enum<E>> E constant(String name, Class<E> type) {
    return Enum.valueOf(type, value(name).toUpperCase(Locale.ROOT));
  }

  private String value(String name) {
    String value = values.get(name);
    if (value == null) {
      throw new IllegalArgumentException("the schedule lacks " + name);
    }
    return value;
  }
}
