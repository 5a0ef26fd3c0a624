/* A sound server with a thread for each client. */

#include <ctype.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

static void say(FILE *client, const char *line) { dprintf(fileno(client), "%s\r\n", line); }

static int ask(FILE *client, const char *prompt, char line[256]) {
    say(client, prompt);
    if (!fgets(line, 256, client)) return 0;
    line[strcspn(line, "\r\n")] = 0;
    return 1;
}

static int is(const char *line, const char *word) {
    return !strcasecmp(line, word) || (strlen(line) == 1 && tolower(line[0]) == word[0]);
}

/* Returns 0 if the client has left. */
static int play_round(FILE *client) {
    char line[256];
    int low = 1, high = 100;
    say(client, "Player is thinking of a number between 1 and 100.");
    while (low <= high) {
        int guess = (low + high) / 2;
        sprintf(line, "Computer guesses: %d", guess);
        say(client, line);
        if (!ask(client, "Player responds, this is (high, low, correct):", line)) return 0;
        if (is(line, "correct")) {
            say(client, "Computer says: Good game, Dave!");
            return 1;
        }
        if (is(line, "high")) high = guess - 1;
        else if (is(line, "low")) low = guess + 1;
        else say(client, "Error: say high, low or correct.");
    }
    say(client, "Computer says: That cannot be right.");
    return 1;
}

static void *serve(void *client) {
    char line[256];
    while (play_round(client) && ask(client, "Play again?", line)) {
        if (tolower(line[0]) != 'y') {
            say(client, "Thanks for playing!");
            break;
        }
    }
    fclose(client);
    return NULL;
}

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN);
    int listener = socket(AF_INET, SOCK_STREAM, 0), yes = 1;
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(argv[argc - 1]))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 5)) {
        perror("bind");
        return 1;
    }
    for (;;) {
        int connection = accept(listener, NULL, NULL);
        if (connection < 0) continue;
        pthread_t thread;
        pthread_create(&thread, NULL, serve, fdopen(connection, "r"));
        pthread_detach(thread);
    }
}
