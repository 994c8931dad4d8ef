import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The rules of Konane. A move is (row, column) to remove a piece, or (r1, c1, r2, c2) to jump.
 * Row 1 is at the bottom and column 1 on the left.
 */
final class Game {
    static final String NAME = "konane";
    private static final int[][] DIRECTIONS = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

    final int size;
    /** 'X', 'O' or '.', with a border of zeros all round, so that no step falls off it. */
    final char[][] board;
    char turn = 'X';
    /** The pieces that may be removed now. There are none after the second move. */
    private List<List<Integer>> removals;

    Game(int size, String rules) {
        this.size = size;
        board = new char[size + 2][size + 2];
        for (int row = 1; row <= size; row++) {
            for (int column = 1; column <= size; column++) {
                board[row][column] = (row + column) % 2 == 0 ? 'O' : 'X';
            }
        }
        int half = size / 2;
        int corner = rules.contains("first_removal=traditional") ? size : 1;
        removals = List.of(
                List.of(half, half + 1), List.of(half + 1, half), List.of(1, corner), List.of(size, size + 1 - corner));
    }

    /** A copy to try moves on. */
    Game(Game other) {
        size = other.size;
        board = Arrays.stream(other.board).map(char[]::clone).toArray(char[][]::new);
        turn = other.turn;
        removals = other.removals;
    }

    char enemy() {
        return turn == 'X' ? 'O' : 'X';
    }

    List<List<Integer>> legalMoves() {
        List<List<Integer>> moves = new ArrayList<>(removals);
        for (int row = 1; row <= size && removals.isEmpty(); row++) {
            for (int column = 1; column <= size; column++) {
                if (board[row][column] == turn) {
                    addJumps(row, column, moves);
                }
            }
        }
        return moves;
    }

    /** Each place where the piece could stop is a move. */
    private void addJumps(int row, int column, List<List<Integer>> moves) {
        for (int[] step : DIRECTIONS) {
            int r = row;
            int c = column;
            while (board[r + step[0]][c + step[1]] == enemy() && board[r + 2 * step[0]][c + 2 * step[1]] == '.') {
                r += 2 * step[0];
                c += 2 * step[1];
                moves.add(List.of(row, column, r, c));
            }
        }
    }

    /** Plays a legal move. */
    void play(List<Integer> move) {
        int r1 = move.get(0);
        int c1 = move.get(1);
        if (move.size() == 2) {
            board[r1][c1] = '.';
            removals = new ArrayList<>();
            for (int[] step : DIRECTIONS) {
                if (turn == 'X' && board[r1 + step[0]][c1 + step[1]] != 0) {
                    removals.add(List.of(r1 + step[0], c1 + step[1]));
                }
            }
        } else {
            int r2 = move.get(2);
            int c2 = move.get(3);
            for (int r = Math.min(r1, r2); r <= Math.max(r1, r2); r++) {
                Arrays.fill(board[r], Math.min(c1, c2), Math.max(c1, c2) + 1, '.');
            }
            board[r2][c2] = turn;
        }
        turn = enemy();
    }

    /** Whether the last move won. */
    boolean isWon() {
        return legalMoves().isEmpty();
    }
}
