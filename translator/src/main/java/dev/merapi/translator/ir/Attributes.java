package dev.merapi.translator.ir;

import dev.merapi.translator.ir.type.Type;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The text form of plain data: null, booleans, ints, longs, strings, enums, types, and public
 * records, lists and sets of these. A record is its components in brackets, and a collection its
 * elements in parentheses.
 */
public final class Attributes {
  private static final ClassValue<RecordComponent[]> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected RecordComponent[] computeValue(Class<?> type) {
          return type.getRecordComponents();
        }
      };

  private Attributes() {}

  public static void write(@Nullable Object value, StringBuilder out) {
    if (value instanceof String string) {
      Tokens.quote(string, out);
    } else if (value instanceof Collection<?> elements) {
      writeAll(elements, '(', ')', out);
    } else if (value instanceof Record record) {
      writeAll(components(record), '[', ']', out);
    } else {
      out.append(value instanceof Enum<?> constant ? constant.name() : value);
    }
  }

  private static void writeAll(Collection<?> values, char open, char close, StringBuilder out) {
    out.append(open);
    String separator = "";
    for (Object value : values) {
      write(value, out.append(separator));
      separator = ", ";
    }
    out.append(close);
  }

  private static List<@Nullable Object> components(Record record) {
    List<@Nullable Object> values = new ArrayList<>();
    for (RecordComponent component : COMPONENTS.get(record.getClass())) {
      try {
        values.add(component.getAccessor().invoke(record));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError(component + " cannot be read", e);
      }
    }
    return values;
  }

  /** Reads what {@link #write} wrote for a value of this class, which was not null. */
  public static <T> T read(Class<T> type, Tokens tokens) {
    Object value = readAny(type, tokens);
    if (value == null) {
      throw tokens.error("expected a " + type.getSimpleName());
    }
    return type.cast(value);
  }

  private static @Nullable Object readAny(java.lang.reflect.Type declared, Tokens tokens) {
    if (tokens.accept("null")) {
      return null;
    }
    if (declared instanceof ParameterizedType collection) {
      return readCollection(collection, tokens);
    }
    Class<?> type = (Class<?>) declared;
    if (type.isRecord()) {
      return readRecord(type, tokens);
    }
    String token = tokens.next();
    if (type == String.class && token.startsWith("\"")) {
      return token.substring(1);
    } else if (type == int.class || type == Integer.class) {
      return Integer.valueOf(token);
    } else if (type == long.class || type == Long.class) {
      return Long.valueOf(token);
    } else if (type == boolean.class || type == Boolean.class) {
      return Boolean.valueOf(token);
    } else if (type == Type.class) {
      return Type.parse(token);
    } else if (type.isEnum()) {
      for (Object constant : type.getEnumConstants()) {
        if (((Enum<?>) constant).name().equals(token)) {
          return constant;
        }
      }
    }
    throw tokens.error("'" + token + "' is no " + type.getSimpleName());
  }

  private static Collection<?> readCollection(ParameterizedType type, Tokens tokens) {
    Collection<@Nullable Object> elements =
        type.getRawType() == Set.class ? new LinkedHashSet<>() : new ArrayList<>();
    tokens.expect("(");
    while (!tokens.accept(")")) {
      elements.add(readAny(type.getActualTypeArguments()[0], tokens));
      tokens.accept(",");
    }
    return elements;
  }

  private static Object readRecord(Class<?> type, Tokens tokens) {
    RecordComponent[] components = COMPONENTS.get(type);
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] values = new Object[components.length];
    tokens.expect("[");
    for (int i = 0; i < values.length; i++) {
      types[i] = components[i].getType();
      values[i] = readAny(components[i].getGenericType(), tokens);
      tokens.accept(",");
    }
    tokens.expect("]");
    try {
      return type.getConstructor(types).newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("not a valid " + type.getSimpleName(), e);
    }
  }
}
