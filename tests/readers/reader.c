/* Sits the exam with fgets, and sends each line with its NUL: reader PORT CODE. */
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(argv[argc - 2]))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int server = socket(AF_INET, SOCK_STREAM, 0), prompts = 0;
    if (connect(server, (struct sockaddr *)&address, sizeof address)) return 1;
    FILE *in = fdopen(server, "r");
    char line[256], out[64];
    long long low = 0, high = 0, guess = 0, secret = 0;
    while (fgets(line, sizeof line, in) && !strstr(line, "Play again?")) {
        fputs(line, stdout);
        sscanf(line, "Computer is thinking of a number between %lld and %lld", &low, &high);
        sscanf(line, "Your number is %lld", &secret);
        sscanf(line, "Computer guesses: %lld", &guess);
        if (strstr(line, "this is: low")) low = guess + 1;
        if (strstr(line, "this is: high")) high = guess - 1;
        if (!strstr(line, ":\r\n")) continue;
        if (++prompts == 1) sprintf(out, "/login %.20s\n", argv[argc - 1]);
        else if (prompts == 2) strcpy(out, "/exam\n\r");
        else if (strstr(line, "Player guesses")) sprintf(out, "%lld\n", guess = low + (high - low) / 2);
        else strcpy(out, guess > secret ? "high\n" : guess < secret ? "low\n" : "correct\n");
        if (write(server, out, strlen(out) + 1) < 0) return 1;
    }
    return 0;
}
