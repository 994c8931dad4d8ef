/** The course's own interface, which knows nothing of the referee. */
public interface Player {
    /** Chooses a column, from 0. The top row comes first, and an empty square is a space. */
    int drop(char[][] rows, char piece);
}
