package dev.merapi.spark;

import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A column whose values fit a primitive array, and its position in a row. */
record PrimitiveColumn(String name, int index, Type type) implements Serializable {
  /** Spark's types that are primitive in Java. */
  enum Type {
    BOOLEAN(DataTypes.BooleanType, boolean.class),
    BYTE(DataTypes.ByteType, byte.class),
    SHORT(DataTypes.ShortType, short.class),
    INT(DataTypes.IntegerType, int.class),
    LONG(DataTypes.LongType, long.class),
    FLOAT(DataTypes.FloatType, float.class),
    DOUBLE(DataTypes.DoubleType, double.class);

    private final DataType inSpark;
    private final Class<?> inJava;

    Type(DataType inSpark, Class<?> inJava) {
      this.inSpark = inSpark;
      this.inJava = inJava;
    }
  }

  /** Finds a column, or says why a kernel cannot use it. */
  static PrimitiveColumn of(String name, StructType schema) {
    List<String> names = List.of(schema.fieldNames());
    int index = names.indexOf(name);
    if (index < 0 || index != names.lastIndexOf(name)) {
      throw new IllegalArgumentException(
          "There must be exactly one column " + name + " among " + names);
    }
    DataType actual = schema.fields()[index].dataType();
    for (Type type : Type.values()) {
      if (type.inSpark.equals(actual)) {
        return new PrimitiveColumn(name, index, type);
      }
    }
    throw new IllegalArgumentException(
        "The column %s is of type %s, but a kernel takes boolean, byte, short, int, long, float or double"
            .formatted(name, actual.simpleString()));
  }

  Object newArray(int length) {
    return Array.newInstance(type.inJava, length);
  }

  /** Returns this column's values in rows where it is not null. */
  Object gather(List<Row> rows) {
    Object array = newArray(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      // Array.set and Array.get would be a native call for each value.
      switch (type) {
        case BOOLEAN -> ((boolean[]) array)[i] = row.getBoolean(index);
        case BYTE -> ((byte[]) array)[i] = row.getByte(index);
        case SHORT -> ((short[]) array)[i] = row.getShort(index);
        case INT -> ((int[]) array)[i] = row.getInt(index);
        case LONG -> ((long[]) array)[i] = row.getLong(index);
        case FLOAT -> ((float[]) array)[i] = row.getFloat(index);
        case DOUBLE -> ((double[]) array)[i] = row.getDouble(index);
      }
    }
    return array;
  }

  /** Returns an element of this column's array, boxed as a row holds it. */
  Object element(Object array, int i) {
    return switch (type) {
      case BOOLEAN -> ((boolean[]) array)[i];
      case BYTE -> ((byte[]) array)[i];
      case SHORT -> ((short[]) array)[i];
      case INT -> ((int[]) array)[i];
      case LONG -> ((long[]) array)[i];
      case FLOAT -> ((float[]) array)[i];
      case DOUBLE -> ((double[]) array)[i];
    };
  }
}
