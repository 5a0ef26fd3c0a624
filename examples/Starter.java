// A starter client for guessd: it thinks of 42 and answers one classic round.
// Run it with: java Starter.java HOST PORT [CODE]

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.net.Socket;
import java.util.*;

public class Starter {
    static final long SECRET = 42;
    static BufferedReader in;
    static PrintWriter out;

    /** Reads up to a prompt, which is a line that ends in ':' or '?', or up to the thanks. */
    static List<String> readReply() throws IOException {
        List<String> lines = new ArrayList<>();
        for (String line; (line = in.readLine()) != null; ) {
            System.out.println(line);
            lines.add(line);
            if (line.endsWith(":") || line.endsWith("?") || line.equals("Thanks for playing!")) return lines;
        }
        throw new EOFException("the server closed the connection before the reply was over");
    }

    /** Sends one line and returns the reply. The server waits for the newline. */
    static List<String> send(String line) throws IOException {
        System.out.println("> " + line);
        out.println(line);
        return readReply();
    }

    static Long findGuess(List<String> reply) {
        for (String line : reply) {
            if (line.startsWith("Computer guesses: ")) return Long.valueOf(line.split(": ")[1]);
        }
        return null;
    }

    public static void main(String[] args) {
        if (args.length < 2) {
            System.err.println("Run it with: java Starter.java HOST PORT [CODE]");
            System.exit(1);
        }
        try (Socket socket = new Socket(args[0], Integer.parseInt(args[1]))) {
            socket.setSoTimeout(10_000);
            in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            out = new PrintWriter(socket.getOutputStream(), true, UTF_8);
            List<String> reply = readReply();
            if (args.length > 2) reply = send("/login " + args[2]);
            for (Long guess; (guess = findGuess(reply)) != null; ) {
                // "high" means that the guess is too high.
                reply = send(guess > SECRET ? "high" : guess < SECRET ? "low" : "correct");
            }
            send("no");
        } catch (IOException error) {
            System.err.println("error: " + error.getMessage());
            System.exit(1);
        }
    }
}
