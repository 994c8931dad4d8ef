import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rules of five-in-a-row. A move is (row, column). Row 1 is at the bottom and column 1 on the left. */
final class Game {
    static final String NAME = "five-in-a-row";
    private static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

    final int size;
    /** 'X', 'O' or '.', with a border of zeros all round, so that no step falls off it. */
    final char[][] board;
    char turn = 'X';
    private final boolean exactFive;
    private boolean hasFive;

    Game(int size, String rules) {
        this.size = size;
        exactFive = rules.contains("exact_five=true");
        board = new char[size + 2][size + 2];
        for (int row = 1; row <= size; row++) {
            Arrays.fill(board[row], 1, size + 1, '.');
        }
    }

    /** A copy to try moves on. */
    Game(Game other) {
        size = other.size;
        board = Arrays.stream(other.board).map(char[]::clone).toArray(char[][]::new);
        turn = other.turn;
        exactFive = other.exactFive;
        hasFive = other.hasFive;
    }

    List<List<Integer>> legalMoves() {
        List<List<Integer>> moves = new ArrayList<>();
        for (int row = 1; row <= size; row++) {
            for (int column = 1; column <= size; column++) {
                if (board[row][column] == '.') {
                    moves.add(List.of(row, column));
                }
            }
        }
        return moves;
    }

    /** Plays a legal move. */
    void play(List<Integer> move) {
        int row = move.get(0);
        int column = move.get(1);
        board[row][column] = turn;
        for (int[] step : DIRECTIONS) {
            int length = 1 + run(row, column, step[0], step[1]) + run(row, column, -step[0], -step[1]);
            hasFive |= length == 5 || (length > 5 && !exactFive);
        }
        turn = turn == 'X' ? 'O' : 'X';
    }

    /** Whether the last move won. */
    boolean isWon() {
        return hasFive;
    }

    /** Counts the mover's pieces in a line beyond a square. */
    private int run(int row, int column, int up, int right) {
        return board[row + up][column + right] == turn ? 1 + run(row + up, column + right, up, right) : 0;
    }
}
