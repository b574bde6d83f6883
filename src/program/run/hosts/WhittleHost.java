import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;

/**
 * The warm host for the JVM; platform/unix/launcher.rs gives the protocol.
 *
 * <p>Each case gets its own class loader, and so fresh static state, and its own streams. The
 * arguments are the end of a plain command: {@code -cp PATH CLASS} or {@code -jar PATH}.
 */
public final class WhittleHost {
    /** What the program's classes see in place of the fields of {@link FileDescriptor}. */
    public static FileDescriptor in, out, err;

    private static final int CASES_BETWEEN_COLLECTIONS = 500;
    private static final long UNWIND_MILLIS = 200;

    private static final Map<String, byte[]> classes = new ConcurrentHashMap<>();
    private static URLClassLoader classPath;
    private static volatile Case current;
    private static boolean isWired;

    /** What the program's classes call in place of {@link System#exit}. */
    public static void exit(int code) {
        current.end(code);
        throw new Exit();
    }

    public static void main(String[] command) throws Exception {
        classPath = new URLClassLoader(new URL[] {new File(command[1]).toURI().toURL()}, null);
        String mainClass = command.length > 2 ? command[2] : mainClassOf(command[1]);
        DataInputStream requests = new DataInputStream(new FileInputStream("/proc/self/fd/60"));
        OutputStream replies = new FileOutputStream("/proc/self/fd/61");
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();

        reply(replies, 0, 0, true);
        for (long count = 1; ; count++) {
            String[] arguments = readRequest(requests);
            long start = System.nanoTime();
            current = new Case();
            boolean isFit = current.run(mainClass, arguments);
            // Elapsed time stands in for CPU time, which a JVM cannot tell apart by case.
            reply(replies, current.exitCode, (System.nanoTime() - start) / 1000, isFit);

            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            // Unloads old classes, and closes the files that cases left open.
            if (count % CASES_BETWEEN_COLLECTIONS == 0) System.gc();
        }
    }

    private static String mainClassOf(String jar) throws IOException {
        try (JarFile file = new JarFile(jar)) {
            return file.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    private static String[] readRequest(DataInputStream requests) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(12).order(ByteOrder.nativeOrder());
        requests.readFully(header.array());
        byte[] text = new byte[header.getInt()];
        isWired = header.getInt() != 0;
        requests.readFully(text);
        String[] words = new String(text, "UTF-8").split("\0", -1);
        return Arrays.copyOf(words, words.length - 1);
    }

    private static void reply(OutputStream replies, int exitCode, long micros, boolean isFit) throws IOException {
        ByteBuffer words = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
        words.putLong((exitCode & 0xFF) << 8).putLong(micros).putLong(0).putLong(isFit ? 1 : 0);
        replies.write(words.array());
    }

    /** Unwinds a thread that asked to exit. */
    private static final class Exit extends Error {
        Exit() {
            super(null, null, false, false);
        }
    }

    private static final class Case {
        private static final ThreadGroup THREADS = new ThreadGroup("main");

        // Opened afresh, so that a case which closes a stream closes only its own.
        private final FileInputStream input = new FileInputStream(isWired ? ".whittle-in" : "/proc/self/fd/0");
        private final FileOutputStream output = new FileOutputStream(isWired ? ".whittle-out" : "/proc/self/fd/1", true);
        private final FileOutputStream errors = new FileOutputStream("/proc/self/fd/2", true);
        private volatile boolean hasEnded;
        volatile int exitCode;

        Case() throws IOException {
            in = input.getFD();
            out = output.getFD();
            err = errors.getFD();
            System.setIn(new BufferedInputStream(input));
            System.setOut(new PrintStream(new BufferedOutputStream(output, 128), true));
            System.setErr(new PrintStream(new BufferedOutputStream(errors, 128), true));
            Thread.setDefaultUncaughtExceptionHandler(null);
        }

        /** Whether every thread of the case has ended. */
        boolean run(String mainClass, String[] arguments) throws InterruptedException {
            Thread main = new Thread(THREADS, () -> callMain(mainClass, arguments), "main");
            main.setContextClassLoader(new FreshLoader());
            main.start();
            for (Thread thread = main; thread != null && !hasEnded; thread = liveThread(false)) {
                thread.join(1);
            }
            end(exitCode);
            long deadline = System.currentTimeMillis() + UNWIND_MILLIS;
            for (Thread thread; (thread = liveThread(true)) != null; thread.join(1)) {
                if (System.currentTimeMillis() > deadline) return false;
            }
            return true;
        }

        /** Closes the streams without flushing, as the end of a process does. */
        synchronized void end(int code) {
            if (hasEnded) return;
            exitCode = code;
            try {
                input.close();
                output.close();
                errors.close();
            } catch (IOException error) {
                giveUp();
            }
            hasEnded = true;
        }

        private static Thread liveThread(boolean countDaemons) {
            Thread[] threads = new Thread[THREADS.activeCount() + 8];
            for (int i = THREADS.enumerate(threads) - 1; i >= 0; i--) {
                if (countDaemons || !threads[i].isDaemon()) return threads[i];
            }
            return null;
        }

        private void callMain(String mainClass, String[] arguments) {
            try {
                ClassLoader loader = Thread.currentThread().getContextClassLoader();
                Method main = loader.loadClass(mainClass).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) arguments);
            } catch (InvocationTargetException thrown) {
                fail(thrown.getCause());
            } catch (ReflectiveOperationException unusualMain) {
                giveUp();
            } catch (Error inInitialiser) {
                fail(inInitialiser);
            }
        }

        private synchronized void fail(Throwable cause) {
            if (hasEnded) return;
            exitCode = 1;
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, cause);
        }
    }

    /** Ends the host, so that the case is run by a plain start. */
    private static void giveUp() {
        Runtime.getRuntime().halt(1);
    }

    private static final class FreshLoader extends ClassLoader {
        FreshLoader() {
            super(WhittleHost.class.getClassLoader());
        }

        /** Asking the parents for a class that is known to be the program's costs an exception. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!classes.containsKey(name)) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.computeIfAbsent(name, FreshLoader::read);
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        private static byte[] read(String name) {
            try (InputStream file = classPath.getResourceAsStream(name.replace('.', '/') + ".class")) {
                if (file == null) return null;
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                byte[] chunk = new byte[8192];
                for (int count; (count = file.read(chunk)) > 0; ) bytes.write(chunk, 0, count);
                return new ConstantPool(bytes.toByteArray()).redirected();
            } catch (IOException | RuntimeException unreadable) {
                giveUp();
                return null;
            }
        }
    }

    /** Points a class's uses of process-wide things at the host. No code has to be rewritten. */
    private static final class ConstantPool {
        private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, METHOD = 10;
        private static final int COUNT_OFFSET = 8;
        /** The bytes that follow each tag, but for a text's own. */
        private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        private static final List<String> REDIRECTED = Arrays.asList(
                "java/lang/System.exit",
                "java/io/FileDescriptor.in",
                "java/io/FileDescriptor.out",
                "java/io/FileDescriptor.err");
        /** These act after the case, or outside it. */
        private static final List<String> UNSUPPORTED = Arrays.asList(
                "java/lang/Runtime.addShutdownHook",
                "java/lang/Runtime.exec",
                "java/lang/ProcessBuilder.start",
                "java/util/TimeZone.setDefault");

        private final ByteBuffer file;
        private final int[] offsets;
        private int end = COUNT_OFFSET + 2;

        ConstantPool(byte[] bytes) {
            file = ByteBuffer.wrap(bytes);
            offsets = new int[file.getChar(COUNT_OFFSET)];
            for (int index = 1; index < offsets.length; index++) {
                int tag = file.get(end);
                offsets[index] = end;
                end += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(end + 1) : 0);
                if (tag == LONG || tag == DOUBLE) index++;
            }
        }

        byte[] redirected() throws IOException {
            int hostName = offsets.length, hostClass = hostName + 1;
            for (int offset : offsets) {
                if (file.get(offset) != FIELD && file.get(offset) != METHOD) continue;
                String member = nameOf(file.getChar(offset + 1)) + "." + nameOf(file.getChar(offset + 3));
                if (UNSUPPORTED.contains(member)) giveUp();
                if (REDIRECTED.contains(member)) file.putChar(offset + 1, (char) hostClass);
            }
            file.putChar(COUNT_OFFSET, (char) (hostClass + 1));

            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream result = new DataOutputStream(bytes);
            result.write(file.array(), 0, end);
            result.writeByte(UTF8);
            result.writeUTF(WhittleHost.class.getName());
            result.writeByte(CLASS);
            result.writeShort(hostName);
            result.write(file.array(), end, file.capacity() - end);
            return bytes.toByteArray();
        }

        /** The name in a Class or NameAndType entry. */
        private String nameOf(int index) throws IOException {
            int text = offsets[file.getChar(offsets[index] + 1)];
            return new String(file.array(), text + 3, file.getChar(text + 1), "UTF-8");
        }
    }
}
