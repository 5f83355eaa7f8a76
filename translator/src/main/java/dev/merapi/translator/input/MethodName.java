package dev.merapi.translator.input;

/**
 * A method as class files name it.
 *
 * @param owner the internal name of its class, such as {@code java/lang/Math}
 */
public record MethodName(String owner, String name, String descriptor) {
  /** The three parts as one string, which is cheaper to hash than a record in a cold JVM. */
  @Override
  public String toString() {
    return owner + '.' + name + descriptor;
  }
}
