package dev.merapi.processor;

import com.google.auto.service.AutoService;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.ProcessingEnvironment;
import javax.annotation.processing.Processor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Checks and precompiles kernels. A processor runs before there is any bytecode, so this one only
 * asks javac to call a {@link Precompiler} when the class files are written.
 *
 * <p>With {@code -Amerapi.lenient}, a kernel that cannot be translated is a warning, not an error.
 */
@AutoService(Processor.class)
@SupportedAnnotationTypes("dev.merapi.kernel.*")
@SupportedOptions(KernelProcessor.LENIENT)
public final class KernelProcessor extends AbstractProcessor {
  static final String LENIENT = "merapi.lenient";

  private static final String JAVAC_PACKAGE = "com.sun.tools.javac.";
  private static final int MAX_WRAPPERS = 4;

  /** Makes the processor; javac does so through its service loader. */
  public KernelProcessor() {}

  @Override
  public synchronized void init(ProcessingEnvironment environment) {
    super.init(environment);
    ProcessingEnvironment javac = unwrap(environment, MAX_WRAPPERS);
    if (javac == null) {
      environment
          .getMessager()
          .printMessage(
              Diagnostic.Kind.NOTE,
              "This compiler is not javac, so Merapi will translate kernels when they are launched");
      return;
    }
    boolean lenient = environment.getOptions().containsKey(LENIENT);
    Precompiler.attach(javac, lenient ? Diagnostic.Kind.WARNING : Diagnostic.Kind.ERROR);
  }

  @Override
  public SourceVersion getSupportedSourceVersion() {
    return SourceVersion.latestSupported();
  }

  @Override
  @SuppressWarnings("DoNotClaimAnnotations") // Unclaimed, they would draw a warning from -Xlint.
  public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
    return true;
  }

  /** Finds javac's own environment, which Gradle keeps in a field and IntelliJ behind a proxy. */
  private static @Nullable ProcessingEnvironment unwrap(Object wrapper, int depth) {
    if (wrapper instanceof ProcessingEnvironment environment
        && wrapper.getClass().getName().startsWith(JAVAC_PACKAGE)) {
      return environment;
    }
    Object holder =
        Proxy.isProxyClass(wrapper.getClass()) ? Proxy.getInvocationHandler(wrapper) : wrapper;
    for (Class<?> type = holder.getClass();
        type != null && depth > 0;
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        ProcessingEnvironment inner = environmentIn(holder, field);
        ProcessingEnvironment found = inner == null ? null : unwrap(inner, depth - 1);
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  private static @Nullable ProcessingEnvironment environmentIn(Object holder, Field field) {
    try {
      return field.trySetAccessible() && field.get(holder) instanceof ProcessingEnvironment inner
          ? inner
          : null;
    } catch (IllegalAccessException e) {
      return null;
    }
  }
}
