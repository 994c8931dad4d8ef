public final class MyPlayer implements Player {
    public int drop(char[][] rows, char piece) {
        return rows[0][3] == ' ' ? 3 : new String(rows[0]).lastIndexOf(' ');
    }
}
