package dev.merapi.internal.reflect;

import dev.merapi.KernelCompileException;
import dev.merapi.internal.ForEach;
import dev.merapi.internal.classes.LoadedClassFile;
import dev.merapi.internal.classes.Redefinitions;
import dev.merapi.translator.input.ClassSource;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * What class names mean for one kernel: the classes that its loader, and those of its arguments,
 * give them. All are held weakly, since a kernel may outlive the loader of an argument.
 */
public final class ClassSpace implements ClassSource {
  private final List<WeakReference<ClassLoader>> loaders = new CopyOnWriteArrayList<>();
  private final Map<String, WeakReference<Class<?>>> classes = new ConcurrentHashMap<>();
  private final Redefinitions redefinitions = new Redefinitions();

  /** Adds the loader of a class whose code the kernel may run. */
  public void include(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    // The loops behind forEach must not make the runtime's loader a rival of the lambda's.
    if (loader == null || type == ForEach.class) {
      return;
    }
    for (WeakReference<ClassLoader> known : loaders) {
      if (known.refersTo(loader)) {
        return;
      }
    }
    loaders.add(new WeakReference<>(loader));
  }

  /** Returns the class with an internal name, not initialised, or null if there is none. */
  public @Nullable Class<?> find(String internalName) {
    WeakReference<Class<?>> known = classes.get(internalName);
    Class<?> type = known == null ? null : known.get();
    if (type == null) {
      type = search(internalName.replace('/', '.'));
      if (type != null) {
        classes.put(internalName, new WeakReference<>(type));
      }
    }
    return type;
  }

  /** Returns a class that a translated program names, and that must therefore exist. */
  public Class<?> get(String internalName) {
    Class<?> type = find(internalName);
    if (type == null) {
      throw new NoClassDefFoundError(internalName);
    }
    return type;
  }

  private @Nullable Class<?> search(String name) {
    Class<?> found = null;
    for (WeakReference<ClassLoader> loader : loaders) {
      Class<?> type = load(name, loader.get());
      if (found != null && type != null && type != found) {
        throw new KernelCompileException(
            "The kernel and its arguments come from class loaders that each have their own "
                + name
                + ". Load that class once, in a loader that they share.");
      }
      found = type == null ? found : type;
    }
    return found != null ? found : load(name, ClassSpace.class.getClassLoader());
  }

  private static @Nullable Class<?> load(String name, @Nullable ClassLoader loader) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      return null;
    }
  }

  @Override
  public byte @Nullable [] read(String internalName) {
    Class<?> type = find(internalName);
    if (type == null) {
      return null;
    }
    redefinitions.watch(type);
    return LoadedClassFile.read(type);
  }

  /** Returns whether the JVM still runs the code of every class that was {@link #read}. */
  public boolean isCurrent() {
    return !redefinitions.happened();
  }
}
