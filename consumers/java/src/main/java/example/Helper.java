package example;

final class Helper {
  private Helper() {}

  static int term(int value) {
    return value * value;
  }
}
