import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.ServerSocket;
import java.net.Socket;

/** A sound server with a thread for each client. */
public class Server {
    private final BufferedReader in;
    private final PrintWriter out;

    Server(Socket socket) throws IOException {
        in = new BufferedReader(new InputStreamReader(socket.getInputStream()));
        out = new PrintWriter(socket.getOutputStream());
    }

    void send(String line) {
        out.print(line + "\r\n");
        out.flush();
    }

    String ask(String prompt) throws IOException {
        send(prompt);
        String line = in.readLine();
        if (line == null) {
            throw new IOException("the client has left");
        }
        return line.trim().toLowerCase();
    }

    String playRound() throws IOException {
        int low = 1;
        int high = 100;
        send("Player is thinking of a number between 1 and 100.");
        while (low <= high) {
            int guess = (low + high) / 2;
            send("Computer guesses: " + guess);
            switch (ask("Player responds, this is (high, low, correct):")) {
                case "high":
                case "h":
                    high = guess - 1;
                    break;
                case "low":
                case "l":
                    low = guess + 1;
                    break;
                case "correct":
                case "c":
                    return "Good game, Dave!";
                default:
                    send("Error: say high, low or correct.");
            }
        }
        return "That cannot be right.";
    }

    static void serve(Socket socket) {
        try (socket) {
            Server game = new Server(socket);
            do {
                game.send("Computer says: " + game.playRound());
            } while (game.ask("Play again?").startsWith("y"));
            game.send("Thanks for playing!");
        } catch (IOException error) {
            System.out.println(error.getMessage());
        }
    }

    public static void main(String[] args) throws IOException {
        ServerSocket listener = new ServerSocket(Integer.parseInt(args[0]));
        while (true) {
            Socket socket = listener.accept();
            new Thread(() -> serve(socket)).start();
        }
    }
}
