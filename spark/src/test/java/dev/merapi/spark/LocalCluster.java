package dev.merapi.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** Starts two executor processes on loopback, each with one core and the GPU "0". */
final class LocalCluster {
  private LocalCluster() {}

  static SparkSession start() throws IOException {
    // The pom sets it. Spark insists on the folder of jars, but the class path brings them.
    Path home = Path.of(System.getenv("SPARK_HOME"));
    Files.createDirectories(home.resolve("jars"));
    Path gpus =
        Files.writeString(
            home.resolve("gpus.json"),
            """
            [{"id": {"componentName": "spark.worker", "resourceName": "gpu"}, "addresses": ["0"]}]
            """);
    return SparkSession.builder()
        .master("local-cluster[2, 1, 1024]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.warehouse.dir", home.resolve("warehouse").toString())
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        // With the JVM as the default device, only Spark's address leads to a Vulkan one.
        .config(
            "spark.executor.extraJavaOptions",
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+SuppressFatalErrorMessage"
                + " -Dmerapi.device=jvm -Dmerapi.profile=jfr")
        .config("spark.worker.resourcesFile", gpus.toString())
        .config("spark.worker.resource.gpu.amount", 1)
        .config("spark.executor.resource.gpu.amount", 1)
        .config("spark.task.resource.gpu.amount", 1)
        .config("spark.executor.cores", 1)
        .config("spark.merapi.allowSoftware", true)
        .config("spark.task.maxFailures", 2)
        // The first job waits for both executors.
        .config("spark.cores.max", 2)
        .config("spark.scheduler.minRegisteredResourcesRatio", 1)
        .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "5min")
        .getOrCreate();
  }
}
