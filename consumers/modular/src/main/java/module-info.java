module example {
  requires dev.merapi;

  opens example to
      dev.merapi;
}
