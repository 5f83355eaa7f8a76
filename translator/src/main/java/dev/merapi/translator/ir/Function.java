package dev.merapi.translator.ir;

import dev.merapi.translator.ir.type.Type;
import java.util.List;

/** A region that uses nothing from outside, and ends by RETURN. It is equal only to itself. */
public final class Function {
  private final String name;
  private final List<Type> resultTypes;
  private final Region body;

  public Function(String name, List<Type> resultTypes, Region body) {
    this.name = name;
    this.resultTypes = List.copyOf(resultTypes);
    this.body = body;
  }

  public String name() {
    return name;
  }

  public List<Value> parameters() {
    return body.parameters();
  }

  public List<Type> resultTypes() {
    return resultTypes;
  }

  public Region body() {
    return body;
  }

  @Override
  public String toString() {
    return Printer.print(this);
  }
}
