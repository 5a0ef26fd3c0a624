// Sits the exam with BufferedReader: java Reader.java PORT CODE

import java.io.*;
import java.net.Socket;

public class Reader {
    public static void main(String[] args) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", Integer.parseInt(args[0]))) {
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream()));
            PrintWriter out = new PrintWriter(socket.getOutputStream(), true);
            long low = 0, high = 0, guess = 0, secret = 0, prompts = 0;
            for (String line; !(line = in.readLine()).equals("Play again?"); ) {
                System.out.println(line);
                String[] numbers = line.replaceAll("[^-0-9]+", " ").trim().split(" ");
                if (line.startsWith("Computer is thinking")) {
                    low = Long.parseLong(numbers[0]);
                    high = Long.parseLong(numbers[1]);
                }
                if (line.startsWith("Your number is")) secret = Long.parseLong(numbers[0]);
                if (line.startsWith("Computer guesses")) guess = Long.parseLong(numbers[0]);
                if (line.endsWith("this is: low")) low = guess + 1;
                if (line.endsWith("this is: high")) high = guess - 1;
                if (!line.endsWith(":")) continue;
                if (++prompts <= 2) out.println(prompts == 1 ? "/login " + args[1] : "/exam");
                else if (line.startsWith("Player guesses")) out.println(guess = (low + high) / 2);
                else out.println(guess > secret ? "high" : guess < secret ? "low" : "correct");
            }
        }
    }
}
