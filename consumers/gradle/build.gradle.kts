plugins {
    application
}

repositories {
    mavenLocal()
    mavenCentral()
}

dependencies {
    implementation("dev.merapi:merapi-runtime:0.1.0-SNAPSHOT")
    annotationProcessor("dev.merapi:merapi-processor:0.1.0-SNAPSHOT")
}

// LWJGL has classes too new for some Gradle versions to analyse, which ends incremental compilation.
configurations.compileClasspath {
    exclude(group = "org.lwjgl")
}

application {
    mainClass = "example.Main"
}
